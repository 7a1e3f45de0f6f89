import * as vscode from 'vscode';
import { CELL_SCHEME } from './notebooks';
import type { Selected } from './protocol';
import { toProtocol } from './selection';
import { explainFailure, type Server } from './server';

interface Draft {
  /** The version of each open document when the draft began, by URI. */
  versions: Map<string, number>;
  /** Known only when `begin` started it. */
  pinned?: { uri: string; version: number; selected: Selected };
}

/**
 * Keeps a new comment on the text that it was begun on. When the agent rewrites the file meanwhile, VS Code moves the
 * unsaved thread to the end of the changed lines, and does not say that it has.
 *
 * No event announces a new thread, but its input is a document with the scheme `comment`.
 */
export class Drafts implements vscode.Disposable {
  private readonly drafts = new WeakMap<vscode.TextDocument, Draft>();
  /** The draft that was last typed in. */
  private written?: Draft;
  /** The selection for the input that `begin` is about to open. */
  private next?: Draft['pinned'];
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument((input) => {
        if (input.uri.scheme !== 'comment') return;
        this.drafts.set(input, { versions: versions(), pinned: this.next });
        this.next = undefined;
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === 'comment' && document.getText()) this.written = this.drafts.get(document);
      }),
    );
  }

  /** Starts a thread on the selection. */
  async begin(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { uri, version } = editor.document;
    const selected = await this.server.run<Selected>('select', uri, { range: toProtocol(editor.selection) });
    if (!selected) return;
    if (uri.scheme === CELL_SCHEME) {
      // A cell cannot hold a thread's input.
      const comment = await vscode.window.showInputBox({ title: 'Comment', ignoreFocusOut: true });
      if (comment)
        await this.server.run('comment', uri, { range: selected.range, revision: selected.revision, comment });
      return;
    }
    this.next = { uri: uri.toString(), version, selected };
    await vscode.commands.executeCommand('workbench.action.addComment');
  }

  /** The text that a new thread is about, or undefined when the person has been told that there is none. */
  async target({ thread, text }: vscode.CommentReply): Promise<Selected | undefined> {
    const draft = this.written;
    const key = thread.uri.toString();
    const moved = draft && draft.versions.get(key) !== versions().get(key);
    if (moved && draft.pinned?.uri === key && draft.pinned.version === draft.versions.get(key))
      return draft.pinned.selected;
    const selected = await this.server.run<Selected>('select', thread.uri, {
      range: toProtocol(thread.range),
      comment: text,
    });
    if (!selected || !moved) return selected;
    const question = 'The file changed while you wrote. Is your comment about this text?';
    if (await vscode.window.showWarningMessage(question, { modal: true, detail: selected.quote }, 'Yes'))
      return selected;
    void explainFailure(new Error('the comment was not saved.'), text);
    return undefined;
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

function versions(): Map<string, number> {
  return new Map(vscode.workspace.textDocuments.map(({ uri, version }) => [uri.toString(), version]));
}
