import * as vscode from 'vscode';
import { CellMarks } from './cell-marks';
import { Drafts } from './drafts';
import { Preview } from './preview';
import { suggest } from './selection';
import { Server } from './server';
import { showMenu, statusItem } from './status';
import { Threads } from './threads';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const sidenote = new Server();
  const threads = new Threads(sidenote);
  const drafts = new Drafts(sidenote);
  const preview = new Preview(sidenote);
  server = sidenote;

  const active = () => vscode.window.activeTextEditor?.document.uri ?? vscode.window.activeNotebookEditor?.notebook.uri;
  const answer = (reply: vscode.CommentReply) => threads.run('reply', reply.thread, { comment: reply.text });
  const onThread = (command: string) => (thread: vscode.CommentThread) => threads.run(command, thread);
  // The language client registers the server's own commands, such as `sidenote.send`, so these have other names.
  const commands: Record<string, (argument: never) => unknown> = {
    'preview.browser': (uri?: vscode.Uri) => preview.open('browser', uri ?? active()),
    'preview.beside': (uri?: vscode.Uri) => preview.open('beside', uri ?? active()),
    'preview.change': () => preview.openChange(active()),
    'selection.comment': () => drafts.begin(),
    'selection.suggest': () => suggest(sidenote),
    'review.send': () => sidenote.run('send', active()),
    'review.approve': () => sidenote.run('approve', active()),
    'review.share': () => sidenote.run('share', active()),
    'review.pull': () => sidenote.run('pullReview', active()),
    'review.handImported': () => sidenote.run('handImported', active()),
    'review.applyAll': () => sidenote.run('applyAll', active()),
    'review.menu': showMenu,
    'server.restart': () => sidenote.restart(),
    'thread.create': async (reply: vscode.CommentReply) => threads.create(reply, await drafts.target(reply)),
    'thread.reply': answer,
    'thread.replyAndReopen': answer,
    'thread.apply': (thread: vscode.CommentThread) => threads.apply(thread),
    'thread.resolve': onThread('resolve'),
    'thread.reopen': onThread('reopen'),
    'thread.send': onThread('send'),
    'thread.show': (thread: vscode.CommentThread) => preview.show(thread.uri, threads.idOf(thread)),
  };
  context.subscriptions.push(
    sidenote,
    threads,
    drafts,
    new CellMarks(sidenote, threads),
    preview,
    statusItem(sidenote),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`sidenote.${name}`, run)),
  );
  await sidenote.restart();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
