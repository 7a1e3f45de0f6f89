import * as vscode from 'vscode';
import { CELL_SCHEME, fileOf, isNotebook } from './notebooks';
import type { Server } from './server';
import type { Placed, Threads } from './threads';

/** A notebook's diagnostics and quick fixes, on its cells while it is open and on its file while it is not. */
export class CellMarks implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('sidenote.cells');
  private readonly placed = new Map<string, Placed[]>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    threads: Threads,
  ) {
    this.listeners = vscode.Disposable.from(
      threads.onDidPlace(({ file, placed }) => isNotebook(file) && this.show(file, placed)),
      vscode.languages.registerCodeActionsProvider(
        { scheme: CELL_SCHEME },
        { provideCodeActions: ({ uri }, range) => this.fixes(uri, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
    );
  }

  private show(file: vscode.Uri, placed: Placed[]): void {
    const cleared = (this.placed.get(file.toString()) ?? []).map(({ at }): [vscode.Uri, undefined] => [
      at.uri,
      undefined,
    ]);
    const published = this.server.diagnostics.get(file.toString()) ?? [];
    const marks = placed.flatMap(({ listed, at }): [vscode.Uri, vscode.Diagnostic[]][] => {
      const own = published.find(({ code }) => code === listed.thread.id);
      if (!own) return [];
      const mark = new vscode.Diagnostic(at.range, own.message, own.severity);
      return [[at.uri, [Object.assign(mark, { source: own.source, code: own.code })]]];
    });
    this.collection.set([...cleared, ...marks]);
    this.placed.set(file.toString(), placed);
  }

  private fixes(cell: vscode.Uri, range: vscode.Range): vscode.CodeAction[] {
    const here = (this.placed.get(fileOf(cell).toString()) ?? []).filter(
      ({ listed, at }) =>
        listed.thread.status === 'open' && at.uri.toString() === cell.toString() && at.range.intersection(range),
    );
    return here.flatMap(({ listed: { thread, hasEdit, wording } }) => {
      const titles = {
        apply: hasEdit && 'Apply suggestion',
        resolve: 'Resolve comment',
        openPreview: 'Show in the preview',
      };
      return Object.entries(titles).flatMap(([name, title]) => {
        if (!title) return [];
        const command = {
          title,
          command: `sidenote.${name}`,
          arguments: [fileOf(cell).toString(), { id: thread.id, wording }],
        };
        return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), { command });
      });
    });
  }

  dispose(): void {
    this.listeners.dispose();
    this.collection.dispose();
  }
}
