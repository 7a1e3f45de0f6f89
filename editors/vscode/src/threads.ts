import * as vscode from 'vscode';
import type { Arguments, ListedThread, Message, Selected } from './protocol';
import type { Server } from './server';

// While someone types, VS Code moves the threads itself, so they are fetched again only after a pause.
const REFRESH_DELAY_MS = 150;

interface Drawn {
  widget: vscode.CommentThread;
  /** What it shows, apart from its place. Redrawing it needlessly would lose a selection inside it. */
  content?: string;
}

/** The server's threads as VS Code's own comment threads. */
export class Threads implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('sidenote', 'Sidenote');
  private readonly files = new Map<string, Map<string, Drawn>>();
  private readonly ids = new WeakMap<vscode.CommentThread, string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.options = { prompt: 'Reply…', placeHolder: 'Write a comment. Ctrl+Enter saves it.' };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, languageId, lineCount }) => {
        const reviewed = ['markdown', 'html'].includes(languageId) || server.counts.has(uri.toString());
        return uri.scheme === 'file' && reviewed ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [];
      },
    };
    this.listener = server.onDidChangeComments((uri) => this.refreshSoon(uri));
  }

  idOf(widget: vscode.CommentThread): string | undefined {
    return this.ids.get(widget);
  }

  /** Saves the first comment of a thread that the person started in the gutter. */
  async create({ thread, text }: vscode.CommentReply, target?: Selected): Promise<void> {
    if (!target) return;
    const { range, revision } = target;
    const added = await this.server.run<{ id: string }>('comment', thread.uri, { range, revision, comment: text });
    if (!added) return;
    thread.dispose();
    await this.refresh(thread.uri);
    const saved = this.files.get(thread.uri.toString())?.get(added.id);
    if (saved) saved.widget.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  async run(command: string, widget: vscode.CommentThread, args: Arguments = {}): Promise<void> {
    await this.server.run(command, widget.uri, { ...args, id: this.idOf(widget) });
    await this.refresh(widget.uri);
  }

  private refreshSoon(uri: vscode.Uri): void {
    clearTimeout(this.timers.get(uri.toString()));
    this.timers.set(
      uri.toString(),
      setTimeout(() => this.refresh(uri), REFRESH_DELAY_MS),
    );
  }

  private async refresh(uri: vscode.Uri): Promise<void> {
    // It fails when typing overtakes it or the server restarts, and new diagnostics follow either.
    const result = await this.server.request<{ threads: ListedThread[] }>('threads', uri).catch(() => undefined);
    if (!result) return;
    const before = this.files.get(uri.toString()) ?? new Map<string, Drawn>();
    const now = new Map<string, Drawn>();
    for (const listed of result.threads) {
      const { id, status } = listed.thread;
      // A resolved thread stays only if it was open in this window, so that a slip can be undone.
      if (status === 'resolved' && !before.has(id)) continue;
      const { start, end } = listed.range;
      const range = new vscode.Range(start.line, start.character, end.line, end.character);
      const drawn = before.get(id) ?? { widget: this.controller.createCommentThread(uri, range, comments(listed)) };
      drawn.widget.range = range;
      draw(drawn, listed);
      this.ids.set(drawn.widget, id);
      now.set(id, drawn);
    }
    for (const [id, { widget }] of before) if (!now.has(id)) widget.dispose();
    this.files.set(uri.toString(), now);
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.listener.dispose();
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
  const content = JSON.stringify([label, thread.comment, detail, thread.replies]);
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
