import * as vscode from 'vscode';
import { fileOf, locationOf } from './notebooks';
import type { Arguments, ListedThread, Message, Selected } from './protocol';
import type { Server } from './server';

// While someone types, VS Code moves the threads itself, so they are fetched again only after a pause.
const REFRESH_DELAY_MS = 150;

interface Drawn {
  widget: vscode.CommentThread;
  /** What it shows, apart from its place. Redrawing it needlessly would lose a selection inside it. */
  content?: string;
}

/** A thread, and where VS Code shows it. */
export interface Placed {
  listed: ListedThread;
  at: vscode.Location;
}

/** The server's threads as VS Code's own comment threads. */
export class Threads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('sidenote', 'Sidenote');
  private readonly files = new Map<string, Map<string, Drawn>>();
  private readonly shown = new WeakMap<vscode.CommentThread, ListedThread>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly placed = new vscode.EventEmitter<{ file: vscode.Uri; placed: Placed[] }>();
  private readonly listeners: vscode.Disposable;

  readonly onDidPlace = this.placed.event;

  constructor(private readonly server: Server) {
    this.controller.options = { prompt: 'Reply…', placeHolder: 'Write a comment. Ctrl+Enter saves it.' };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, languageId, lineCount }) => {
        // MDX is known by its name, since VS Code takes it for plain text unless an extension says otherwise.
        const isDocument = ['markdown', 'html'].includes(languageId) || /\.mdx$/i.test(uri.path);
        // Until a review has begun, the gutter of code is left alone.
        const reviewed = isDocument || server.diagnostics.size > 0;
        return uri.scheme === 'file' && reviewed ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
    const follow = ({ uri }: vscode.NotebookDocument) => this.files.has(uri.toString()) && this.refreshSoon(uri);
    this.listeners = vscode.Disposable.from(
      this.placed,
      server.onDidChangeComments((uri) => this.refreshSoon(uri)),
      vscode.workspace.onDidOpenNotebookDocument(follow),
      vscode.workspace.onDidCloseNotebookDocument(follow),
      vscode.workspace.onDidChangeNotebookDocument(({ notebook }) => follow(notebook)),
    );
  }

  idOf(widget: vscode.CommentThread): string | undefined {
    return this.shown.get(widget)?.thread.id;
  }

  /** Saves the first comment of a thread that the person started in the gutter. */
  async create({ thread, text }: vscode.CommentReply, target?: Selected): Promise<void> {
    if (!target) return;
    const { range, revision } = target;
    const added = await this.server.run<{ id: string }>('comment', thread.uri, { range, revision, comment: text });
    if (!added) return;
    thread.dispose();
    await this.refresh(thread.uri);
    const saved = this.files.get(fileOf(thread.uri).toString())?.get(added.id);
    if (saved) saved.widget.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  async run(command: string, widget: vscode.CommentThread, args: Arguments = {}): Promise<void> {
    await this.server.run(command, widget.uri, { ...args, id: this.idOf(widget) });
    await this.refresh(widget.uri);
  }

  /** Names the wording on show, so that the server refuses one that has been edited since. */
  apply(widget: vscode.CommentThread): Promise<void> {
    return this.run('apply', widget, { wording: this.shown.get(widget)?.wording });
  }

  private refreshSoon(uri: vscode.Uri): void {
    clearTimeout(this.timers.get(uri.toString()));
    this.timers.set(
      uri.toString(),
      setTimeout(() => this.refresh(uri), REFRESH_DELAY_MS),
    );
  }

  private async refresh(document: vscode.Uri): Promise<void> {
    const uri = fileOf(document);
    // It fails when typing overtakes it or the server restarts, and new diagnostics follow either.
    const result = await this.server.request<{ threads: ListedThread[] }>('threads', uri).catch(() => undefined);
    if (!result) return;
    const before = this.files.get(uri.toString()) ?? new Map<string, Drawn>();
    const now = new Map<string, Drawn>();
    const placed: Placed[] = [];
    for (const listed of result.threads) {
      const { id, status } = listed.thread;
      // A resolved thread stays only if it was open in this window, so that a slip can be undone.
      if (status === 'resolved' && !before.has(id)) continue;
      const kept = before.get(id);
      const at = locationOf(uri, listed);
      if (at) placed.push({ listed, at });
      // A thread whose cell is being edited stays where VS Code has moved it.
      const stays = kept && (!at || kept.widget.uri.toString() === at.uri.toString());
      const drawn = stays
        ? kept
        : at && { widget: this.controller.createCommentThread(at.uri, at.range, comments(listed)) };
      if (!drawn) continue;
      if (at) drawn.widget.range = at.range;
      draw(drawn, listed);
      this.shown.set(drawn.widget, listed);
      now.set(id, drawn);
    }
    for (const [id, drawn] of before) if (now.get(id) !== drawn) drawn.widget.dispose();
    this.files.set(uri.toString(), now);
    this.placed.fire({ file: uri, placed });
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.listeners.dispose();
    this.controller.dispose();
  }
}

function draw(drawn: Drawn, listed: ListedThread): void {
  const { thread, detail, hasEdit, applied } = listed;
  const open = thread.status === 'open' && !applied;
  const label = open
    ? `For ${thread.resolutionTarget === 'agent' ? 'the agent' : 'a human'} to resolve`
    : thread.status === 'open'
      ? 'Applied: save to resolve'
      : 'Resolved';
  const content = JSON.stringify([label, hasEdit, thread.comment, detail, thread.replies]);
  if (content === drawn.content) return;
  drawn.content = content;

  const { widget } = drawn;
  widget.comments = comments(listed);
  widget.label = label;
  widget.state = open ? vscode.CommentThreadState.Unresolved : vscode.CommentThreadState.Resolved;
  // The `when` clauses of the thread's buttons match these words.
  widget.contextValue = open ? `open ${thread.resolutionTarget} ${hasEdit ? 'edit' : ''}` : applied ? '' : 'resolved';
  if (!open) widget.collapsibleState = vscode.CommentThreadCollapsibleState.Collapsed;
}

function comments({ thread, detail }: ListedThread): vscode.Comment[] {
  // The server has escaped `detail`. What people wrote is only ever given as text.
  const body = new vscode.MarkdownString().appendText(thread.comment).appendMarkdown(`\n\n${detail}`);
  return [
    comment(thread, detail ? body : thread.comment),
    ...thread.replies.map((reply) => comment(reply, reply.comment)),
  ];
}

function comment({ author, timestamp }: Message, body: string | vscode.MarkdownString): vscode.Comment {
  return {
    author: { name: author.name || author.email || 'A reviewer' },
    body,
    mode: vscode.CommentMode.Preview,
    timestamp: new Date(timestamp),
  };
}
