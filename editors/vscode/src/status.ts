import * as vscode from 'vscode';
import type { Server } from './server';

/** The count of open comments in the status bar. It is hidden when there are none. */
export function statusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('sidenote.count', vscode.StatusBarAlignment.Left);
  item.name = 'Sidenote';
  item.command = 'sidenote.review.menu';
  const listener = server.onDidChangeComments(() => {
    const total = [...server.diagnostics.values()].flat().length;
    const label = `Sidenote: ${total} open ${total === 1 ? 'comment' : 'comments'}`;
    item.text = `$(comment-discussion) ${total}`;
    item.tooltip = label;
    item.accessibilityInformation = { label };
    if (total > 0) item.show();
    else item.hide();
  });
  return vscode.Disposable.from(item, listener);
}

export async function showMenu(): Promise<void> {
  const chosen = await vscode.window.showQuickPick(
    [
      { label: '$(send) Send comments to the agent', command: 'sidenote.review.send' },
      { label: '$(check) Approve', command: 'sidenote.review.approve' },
      { label: '$(list-unordered) List comments', command: 'workbench.action.focusCommentsPanel' },
      { label: '$(replace-all) Apply all suggestions in this file', command: 'sidenote.review.applyAll' },
      { label: "$(organization) Share this file's comments through git", command: 'sidenote.review.share' },
      { label: "$(git-pull-request) Pull the pull request's review", command: 'sidenote.review.pull' },
      { label: '$(comment-discussion) Open the preview beside the editor', command: 'sidenote.preview.beside' },
      { label: '$(git-compare) Review the current branch', command: 'sidenote.preview.change' },
      { label: '$(globe) Open the preview in the browser', command: 'sidenote.preview.browser' },
    ],
    { title: 'Sidenote' },
  );
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}
