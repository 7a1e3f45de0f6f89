// Inlined at the top of the shell. The token is in the fragment, which the server never sees, so the shell cannot hold
// the document. This is the shortest way to it: one request for the first screenful, and only then the rest of the page.
(() => {
  const root = document.documentElement;
  const token = new URLSearchParams(location.hash.slice(1)).get('token') ?? '';
  const opening =
    root.dataset.kind === 'article'
      ? fetch(`api/opening${location.search}`, { headers: { 'Sidenote-Token': token } }).then((reply) => reply.json())
      : undefined;
  const tree = /redline|diff/.test(root.dataset.format ?? '')
    ? import(`./${root.dataset.main?.replace('main.js', 'change/opening.js')}`)
    : undefined;
  // Two columns of code need the margin's room, unless the screen is very wide.
  const isSplit = root.dataset.format === 'diff' && new URLSearchParams(location.search).has('split');
  root.classList.toggle('no-margin', isSplit && innerWidth < 1900);
  const parsed = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));

  // A right-click, or a click on a link, before the rest has loaded is kept for it.
  const loading = new AbortController();
  /** @type {MouseEvent | undefined} */
  let early;
  const keep = (/** @type {MouseEvent} */ event) => {
    if (!(event.target instanceof Element && event.target.closest(event.type === 'click' ? 'main a' : 'main'))) return;
    event.preventDefault();
    early = event;
  };
  addEventListener('contextmenu', keep, { signal: loading.signal });
  addEventListener('click', keep, { signal: loading.signal });

  /** Until the text is on screen, loading modules would compete with drawing it. */
  const painted = () =>
    new Promise((resolve) => {
      new PerformanceObserver(resolve).observe({ type: 'paint' });
      requestAnimationFrame(() => setTimeout(resolve, 100)); // A frame inside another page may report no paint.
    });

  async function start() {
    // If the request fails, the live channel says why.
    const [first, files] = await Promise.all([opening?.catch(() => undefined), tree?.catch(() => undefined), parsed]);
    const main = document.querySelector('main');
    main?.classList.toggle('lines', root.dataset.format === 'code');
    // Shown only now, so that the browser lays out and paints once rather than twice.
    document.body.hidden = false;
    if (first?.change) files?.drawTree(first.change);
    if (main && first?.chunks?.length) {
      const part = Object.assign(document.createElement('div'), { className: 'part near' });
      for (const { key, count, html } of first.chunks) {
        const chunk = Object.assign(document.createElement('div'), { className: 'chunk', innerHTML: html });
        Object.assign(chunk.dataset, { key, count });
        part.append(chunk);
      }
      main.dataset.revision = first.revision;
      main.append(part);
      if (!document.hidden) await painted();
    }
    // The newest things that the page cannot do without. docs/reviewing.md lists the browsers that have them.
    if (!CSS.highlights || !URL.parse) {
      const text = 'This browser is too old to show every mark. Use Chrome 126, Firefox 140, Safari 18 or later.';
      document.getElementById('notices')?.append(Object.assign(document.createElement('p'), { textContent: text }));
    }
    const modules = /** @type {HTMLTemplateElement} */ (document.getElementById('modules'));
    document.head.append(modules.content);
    await import(`./${root.dataset.main}`);
    loading.abort();
    early?.target?.dispatchEvent(new MouseEvent(early.type, early));
  }
  start();
})();
