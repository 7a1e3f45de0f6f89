import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { ExecuteCommandRequest, LanguageClient, LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import { cellNumber, fileOf, isNotebook, requireSaved } from './notebooks';
import type { Arguments } from './protocol';

/** The commands that read or write a file's text. */
const NEED_SAVED = ['select', 'apply', 'applyAll', 'send', 'approve'];

/** The language server: starting it, and running its commands. */
export class Server implements vscode.Disposable {
  private client?: LanguageClient;
  private starting: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel('Sidenote', { log: true });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly settings = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('sidenote')) void this.restart();
  });

  /** Fires when a file's comments, or their places, have changed. */
  readonly onDidChangeComments = this.changed.event;
  /** The open comments of each file that has any, by URI. */
  readonly diagnostics = new Map<string, vscode.Diagnostic[]>();
  /** Takes over "show in the preview" from code actions and lenses: only the extension can forward a port. */
  showThread?: (uri: vscode.Uri, id?: string) => Promise<void>;

  restart(): Promise<void> {
    const start = () => this.stop().then(() => this.start());
    this.starting = this.starting.then(start, start);
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
    for (const uri of this.diagnostics.keys()) this.note(vscode.Uri.parse(uri), []);
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('sidenote');
    const command = settings.get<string>('path') || 'sidenote';
    // Not the workspace: Windows would look there for the binary first.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ['version'], options);
    } catch (error) {
      void explainMissing(command, error as NodeJS.ErrnoException);
      return;
    }
    const client = new LanguageClient(
      'sidenote',
      'Sidenote',
      { command, args: ['lsp'], options },
      {
        documentSelector: [{ scheme: 'file' }],
        outputChannel: this.log,
        initializationOptions: {
          plugin: true,
          openBrowser: false,
          // These two have machine scope, so VS Code ignores what a workspace says about them.
          agentCommand: settings.get('agentCommand'),
          agentTimeout: settings.get('agentTimeout'),
          codeLens: settings.get('codeLens'),
          inlayHints: settings.get('inlayHints'),
        },
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) => {
            if (!isNotebook(uri)) next(uri, diagnostics); // CellMarks shows the others.
            this.note(uri, diagnostics);
          },
          executeCommand: (name, [target, args]) => {
            const uri = target ? vscode.Uri.parse(String(target)) : undefined;
            if (name === 'sidenote.openPreview' && uri) return this.showThread?.(uri, args?.id);
            return this.run(name.replace('sidenote.', ''), uri, args);
          },
        },
      },
    );
    client.onNotification('sidenote/changedOnDisk', () => {}); // VS Code reloads by itself
    client.onRequest<boolean, never>('sidenote/save', async ({ uri }: { uri: string }) => {
      return Boolean(await vscode.workspace.save(vscode.Uri.parse(uri)));
    });
    await client.start();
    this.client = client;
  }

  private note(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): void {
    if (diagnostics.length > 0) this.diagnostics.set(uri.toString(), diagnostics);
    else this.diagnostics.delete(uri.toString());
    this.changed.fire(uri);
  }

  /** Runs a command and throws if it fails. */
  async request<T>(command: string, uri?: vscode.Uri, args: Arguments = {}): Promise<T> {
    await this.starting;
    if (!this.client) throw new Error('the server is not running. Run "Sidenote: Restart Server".');
    if (uri && NEED_SAVED.includes(command)) await requireSaved(uri);
    const given = uri ? [fileOf(uri).toString(), { cell: cellNumber(uri), ...args }] : [null, args];
    const params = { command: `sidenote.${command}`, arguments: given };
    return this.client.sendRequest(ExecuteCommandRequest.type, params);
  }

  /** Runs a command for the person. If it fails they are told why, and the result is undefined. */
  async run<T>(command: string, uri?: vscode.Uri, args: Arguments = {}): Promise<T | undefined> {
    try {
      return await this.request<T>(command, uri, args);
    } catch (error) {
      if (!(error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled)) {
        void explainFailure(error as Error, args.comment ?? args.suggest);
      }
      return undefined;
    }
  }

  reportCursor(editor: vscode.TextEditor): void {
    const { line, character } = editor.selection.active;
    const params = { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
    if (this.client?.isRunning()) void this.client.sendNotification('sidenote/cursor', params);
  }

  dispose(): void {
    this.settings.dispose();
    this.changed.dispose();
  }
}

/** VS Code has emptied the input by now, so the message offers what was typed. */
export async function explainFailure(error: Error, typed?: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(`Sidenote: ${error.message}`, ...(typed ? ['Copy My Text'] : []));
  if (choice && typed) await vscode.env.clipboard.writeText(typed);
}

async function explainMissing(command: string, error: NodeJS.ErrnoException): Promise<void> {
  const problem = error.code === 'ENOENT' ? 'was not found' : `did not run (${error.message.trim()})`;
  const where = vscode.env.remoteName ? ' on the remote machine' : '';
  const choice = await vscode.window.showErrorMessage(
    `Sidenote needs its binary, and "${command}" ${problem}${where}. Run "make install" in a clone of Sidenote and put Go's bin folder (usually ~/go/bin) on PATH, or set its path.`,
    'Set Path',
    'Try Again',
  );
  if (choice === 'Set Path') await vscode.commands.executeCommand('workbench.action.openSettings', 'sidenote.path');
  if (choice === 'Try Again') await vscode.commands.executeCommand('sidenote.server.restart');
}
