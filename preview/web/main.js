// Starts the review page, once boot.js has painted the top of the document.

import { addressOf, file, fileName, isPlan, kind } from './address.js';
import { startApp } from './app/app-host.js';
import { startArticle } from './article/article.js';
import { startComposer } from './composer/composer.js';
import { find } from './dom.js';
import { ignoreDoublePresses } from './double-press.js';
import { drafts } from './drafts.js';
import { startEditorLink } from './editor-link.js';
import { startFileTree } from './files/file-tree.js';
import { startHTML } from './frame/html-host.js';
import { greet } from './guest.js';
import { followLinks } from './links.js';
import { notice } from './notices.js';
import { startBatchPreview } from './overview/batch.js';
import { startIndex } from './overview/index-page.js';
import { connect, pushes } from './server.js';
import { startShortcuts } from './shortcuts.js';
import { state, update, updateThreads } from './store.js';
import { startAttaching } from './threads/attaching.js';
import { copyReview } from './threads/copy.js';
import { startAtThread } from './threads/landing.js';
import { startThreadList } from './threads/list.js';
import { startMarking } from './threads/marking.js';
import { trackReading } from './threads/reading.js';
import { startRegion } from './threads/region.js';
import { startWholeComments } from './threads/whole.js';
import { startApprove } from './toolbar/approve.js';
import { startAsks } from './toolbar/asks.js';
import { startMessage } from './toolbar/message.js';
import { startPullRequest } from './toolbar/pull-request.js';
import { startRunBar } from './toolbar/run-bar.js';
import { startSend } from './toolbar/send.js';
import { startSharing } from './toolbar/sharing.js';

pushes.on('welcome', (welcome) => {
  find('#workspace').textContent = welcome.workspace;
  greet(welcome);
});
pushes.on('problem', ({ text }) => notice('document', text));
pushes.on('renamed', (renamed) => {
  drafts.carryTo(renamed.file);
  location.replace(addressOf(renamed.file, { thread: state.active ?? '' }));
});
pushes.on('status', (status) => update({ status }));
pushes.on('documents', ({ files }) => update({ documents: files }));
pushes.on('counts', ({ counts }) => update({ counts: new Map(Object.entries(counts)) }));
pushes.on('progress', ({ threads }) => update({ progress: Map.groupBy(threads, ({ thread }) => thread) }));
pushes.on('threads', ({ unsaved, warnings, ...change }) => {
  updateThreads(change);
  find('#unsaved').hidden = !unsaved;
  notice('document', warnings.join('\n'));
});

find('#home', document, HTMLAnchorElement).href = addressOf('', {}, '');
if (file) document.title = `${fileName} · Sidenote`;
if (isPlan(file)) {
  document.documentElement.classList.add('plan');
  Object.assign(find('#file'), { textContent: fileName, title: file });
}
find('#copy-review').addEventListener('click', copyReview);
find('#menu').addEventListener(
  'click',
  ({ target }) => target instanceof HTMLButtonElement && find('#menu').hidePopover(),
);

const have = { article: startArticle, html: startHTML, app: startApp, index: startIndex }[kind]();
connect(have ?? (() => []));
ignoreDoublePresses();
followLinks();
startMarking();
trackReading();
startThreadList();
startRegion();
startAttaching();
startComposer();
startRunBar();
startMessage();
startSend();
startApprove();
startAsks();
startWholeComments();
startBatchPreview();
startFileTree();
startEditorLink();
startSharing();
startPullRequest();
startShortcuts();
startAtThread();
