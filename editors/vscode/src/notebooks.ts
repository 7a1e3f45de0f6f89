// VS Code shows a notebook as cells, each a document with a URI of its own. The server knows only the saved file.
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { ListedThread } from './protocol';

export const CELL_SCHEME = 'vscode-notebook-cell';

export const isNotebook = (uri: vscode.Uri) => /\.ipynb$/i.test(uri.path);

/** The open notebook that a URI is the file of, or a cell of. */
export function notebookOf(uri: vscode.Uri): vscode.NotebookDocument | undefined {
  return vscode.workspace.notebookDocuments.find((open) => open.uri.scheme === 'file' && open.uri.path === uri.path);
}

/** The file that a document is, or is a cell of. */
export const fileOf = (uri: vscode.Uri) => (uri.scheme === CELL_SCHEME && notebookOf(uri)?.uri) || uri;

/** A cell's number, from 1, or undefined for any other URI. */
export function cellNumber(uri: vscode.Uri): number | undefined {
  const cells = notebookOf(uri)?.getCells() ?? [];
  return cells.findIndex((cell) => cell.document.uri.toString() === uri.toString()) + 1 || undefined;
}

/** Has the person save a notebook that has changes. Throws if they do not. */
export async function requireSaved(uri: vscode.Uri): Promise<void> {
  const notebook = notebookOf(uri);
  if (!notebook?.isDirty) return;
  const save = await vscode.window.showWarningMessage('Sidenote works on the saved notebook.', { modal: true }, 'Save');
  if (!save || !(await notebook.save())) throw new Error('the notebook has unsaved changes.');
}

const toRange = ({ start, end }: Range) => new vscode.Range(start.line, start.character, end.line, end.character);

/** Where to show a thread of a file. Undefined while its cell has unsaved edits, or was deleted. */
export function locationOf(file: vscode.Uri, { range, cell }: ListedThread): vscode.Location | undefined {
  const cells = notebookOf(file)?.getCells();
  if (!cells || !cell) return new vscode.Location(file, toRange(range));
  const lines = (text: string) => text.replace(/\r\n?/g, '\n');
  const same = cells.filter(({ document }) => lines(document.getText()) === lines(cell.source));
  const found = same.length === 1 ? same[0] : same.find(({ index }) => index === cell.number - 1);
  return found && new vscode.Location(found.document.uri, toRange(cell.range));
}
