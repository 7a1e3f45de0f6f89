// Starts the review page, once boot.js has painted the top of the document.

import { addressOf, file, fromFragment, kind } from './address.js';
import { startApp } from './app/app-host.js';
import { startArticle } from './article/article.js';
import { startComposer } from './composer/composer.js';
import { find } from './dom.js';
import { ignoreDoublePresses } from './double-press.js';
import { startEditorLink } from './editor-link.js';
import { startFileTree } from './files/file-tree.js';
import { startFrame } from './frame-host.js';
import { greet } from './guest.js';
import { followLinks } from './links.js';
import { notice } from './notices.js';
import { startBatchPreview } from './overview/batch.js';
import { startIndex } from './overview/index-page.js';
import { startPullRequest } from './pull-request.js';
import { startRunBar } from './run-bar.js';
import { connect, pushes } from './server.js';
import { startSharing } from './sharing.js';
import { startShortcuts } from './shortcuts.js';
import { state, update, updateThreads, watch } from './store.js';
import { fromPicker, surface } from './surface.js';
import { copyReview } from './threads/link.js';
import { startThreadList } from './threads/list.js';
import { showThread, startMarking } from './threads/marking.js';
import { startWholeComments } from './threads/whole.js';
import { unsaved as typed } from './unsaved.js';
import { startVerdict } from './verdict.js';

/** Shows the thread that the address names, or the "first" or "last" open one, as soon as both it and the content are there. */
function startAtThread() {
  let wanted = fromFragment('thread');
  const show = () => {
    const open = wanted ? state.places.filter(({ id }) => !state.threads.get(id)?.resolved) : [];
    const id = { first: open[0]?.id, last: open.at(-1)?.id }[wanted] ?? wanted;
    if (!state.threads.has(id) || state.revision !== surface.revision()) return;
    showThread(id);
    wanted = '';
  };
  watch(['places'], show);
  fromPicker.on('ready', show);
  addEventListener('hashchange', () => {
    wanted = fromFragment('thread');
    show();
  });
}

pushes.on('welcome', (welcome) => {
  find('#workspace').textContent = welcome.workspace;
  greet(welcome);
});
pushes.on('problem', ({ text }) => notice('document', text));
pushes.on('renamed', (renamed) => {
  typed.carryTo(renamed.file);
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
if (file) document.title = `${file.split('/').at(-1)} · Sidenote`;
find('#copy-review').addEventListener('click', copyReview);
find('#menu').addEventListener(
  'click',
  ({ target }) => target instanceof HTMLButtonElement && find('#menu').hidePopover(),
);

const have = { markdown: startArticle, html: startFrame, app: startApp, index: startIndex }[kind]();
connect(have ?? (() => []));
ignoreDoublePresses();
followLinks();
startMarking();
startThreadList();
startComposer();
startRunBar();
startVerdict();
startWholeComments();
startBatchPreview();
startFileTree();
startEditorLink();
startSharing();
startPullRequest();
startShortcuts();
startAtThread();
