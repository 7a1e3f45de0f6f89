import * as vscode from 'vscode';
import type { OpenedPreview } from './protocol';
import type { Server } from './server';

type Place = 'browser' | 'beside';

/** The page, in the browser or in a panel beside the editor. It follows the cursor. */
export class Preview implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private lastPlace: Place = 'beside';
  private readonly listeners: vscode.Disposable;

  constructor(private readonly server: Server) {
    server.showThread = (uri, id) => this.show(uri, id);
    const follow = (editor?: vscode.TextEditor) => {
      if (editor?.document.uri.scheme === 'file') server.reportCursor(editor);
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
    );
  }

  /** Goes to a thread in the page that is open, else opens one where the person last did. */
  show(uri: vscode.Uri, id?: string): Promise<void> {
    return this.open(this.lastPlace, uri, id);
  }

  async open(place: Place, uri?: vscode.Uri, id?: string): Promise<void> {
    const opened = await this.server.run<OpenedPreview>('openPreview', uri, { id });
    if (!opened) return;
    this.lastPlace = place;
    await this.present(place, opened);
  }

  /** Reviews the current branch. That is in the browser, since a diff needs the width. */
  async openChange(uri?: vscode.Uri): Promise<void> {
    const opened = await this.server.run<OpenedPreview>('openChange', uri);
    if (opened) await this.present('browser', opened);
  }

  private async present(place: Place, opened: OpenedPreview): Promise<void> {
    if (opened.shown) return this.panel?.reveal(undefined, true);
    const url = await reachable(opened);
    // Given a Uri, openExternal escapes the fragment a second time. It passes a string on as it is.
    if (place === 'browser') await vscode.env.openExternal(url as unknown as vscode.Uri);
    else this.showBeside(url);
  }

  private showBeside(url: string): void {
    if (!this.panel) {
      const column = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      const options = { enableScripts: true, enableForms: true, retainContextWhenHidden: true, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel('sidenote.preview', 'Sidenote', column, options);
      this.panel.onDidDispose(() => {
        this.panel = undefined;
      });
    }
    this.panel.webview.html = framed(new URL(url));
    this.panel.reveal(undefined, true);
  }

  dispose(): void {
    this.listeners.dispose();
    this.panel?.dispose();
  }
}

/** The page's address as the person's browser can reach it: over Remote, both of its ports are forwarded. */
async function reachable({ url, frameUrl }: OpenedPreview): Promise<string> {
  const page = new URL(url);
  const [base, frame] = await Promise.all([forward(page), forward(new URL(frameUrl))]);
  const outside = new URL(`.${page.pathname}${page.search}`, base);
  return `${outside}${page.hash}&frame=${encodeURIComponent(frame)}`;
}

/** The outside address of a local origin, ending in a slash. It may have a path, as under code-server. */
async function forward({ origin }: URL): Promise<string> {
  const outside = await vscode.env.asExternalUri(vscode.Uri.parse(origin));
  return outside.toString(true).replace(/\/?$/, '/');
}

function framed(url: URL): string {
  const attribute = (text: string) => text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; frame-src ${attribute(url.origin)}">
<style>iframe { position: fixed; inset: 0; width: 100%; height: 100%; border: 0 }</style>
<iframe title="Sidenote preview" allow="clipboard-read; clipboard-write" src="${attribute(url.href)}"></iframe>`;
}
