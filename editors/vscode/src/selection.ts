import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { Selected } from './protocol';
import type { Server } from './server';

export function toProtocol({ start, end }: vscode.Range): Range {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

/** Asks how the selection should read, and adds that as a suggestion. */
export async function suggest(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { uri } = editor.document;
  const selected = await server.run<Selected>('select', uri, { range: toProtocol(editor.selection) });
  if (!selected) return;
  if (selected.verbatim && selected.quote.includes('\n')) {
    // The input has one line, and would run them together.
    return void vscode.window.showInformationMessage('Sidenote: to suggest several lines of code, use the preview.');
  }
  const before = selected.quote.replaceAll('\n', ' ');
  const after = await vscode.window.showInputBox({
    title: 'Suggest wording',
    prompt: 'As the text should read. Leave nothing to suggest removing it.',
    value: before,
    ignoreFocusOut: true,
  });
  if (after === undefined || after === before) return;
  await server.run('comment', uri, { range: selected.range, revision: selected.revision, suggest: after });
}
