import * as vscode from 'vscode';
import { CELL_SCHEME, fileOf, isNotebook } from './notebooks';
import type { Server } from './server';
import type { Placed, Threads } from './threads';

// How much of a comment fits in a cell's status bar.
const LABEL_LENGTH = 60;

/**
 * A notebook's diagnostics and quick fixes, on its cells while it is open and on its file while it is not. VS Code
 * draws no extension's threads in a cell, and no underline in rendered Markdown, so each is named in the cell's status bar.
 */
export class CellMarks implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('sidenote.cells');
  private readonly placed = new Map<string, Placed[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    threads: Threads,
  ) {
    this.listeners = vscode.Disposable.from(
      threads.onDidPlace(({ file, placed }) => isNotebook(file) && this.show(file, placed)),
      this.changed,
      vscode.notebooks.registerNotebookCellStatusBarItemProvider('jupyter-notebook', {
        onDidChangeCellStatusBarItems: this.changed.event,
        provideCellStatusBarItems: ({ document }) => this.labels(document.uri),
      }),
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
    this.changed.fire();
  }

  private labels(cell: vscode.Uri): vscode.NotebookCellStatusBarItem[] {
    return (this.collection.get(cell) ?? []).map(({ message, code }) => {
      // "$(" would start an icon.
      const [gist] = message.slice(0, LABEL_LENGTH).replaceAll('$(', '$ (').split('\n');
      const label = new vscode.NotebookCellStatusBarItem(
        `$(comment) ${gist}`,
        vscode.NotebookCellStatusBarAlignment.Left,
      );
      const args = [fileOf(cell).toString(), { id: code }];
      label.command = { title: 'Show in the preview', command: 'sidenote.openPreview', arguments: args };
      label.tooltip = message;
      return label;
    });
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
