// Works the review page as a person does, for the tests of the page itself.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before } from 'node:test';
import { launchBrowser, openPage } from './browser.js';
import { eventually } from './wait.js';
import { createWorkspace } from './workspace.js';

/** A document that uses most of Markdown. */
export const PLAN = readFileSync(new URL('../testdata/plan.md', import.meta.url), 'utf8');

export const NARROW = { viewport: { width: 390, height: 780 } };
export const PHONE = { ...NARROW, hasTouch: true, isMobile: true };

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

/**
 * Shares one browser among a file's tests. Gives `review(t, files, options)`, which serves the first of `files` and
 * opens it. `options` are `comments` to add first (as for `add --stdin`), `args` for `open`, `committed`
 * to commit the files first, and the context's own.
 */
export function shareBrowser() {
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser.close());
  return async (t, files, { comments = [], args, committed, ...context } = {}) => {
    const ws = createWorkspace(t, files);
    if (committed) ws.commit();
    const [file] = Object.keys(files);
    const input = comments.map((comment) => JSON.stringify({ file, ...comment })).join('\n');
    const added = input ? await ws.run(['add', '--stdin'], { input }) : { code: 0, stdout: '' };
    assert.equal(added.code, 0, added.stderr);
    const server = await ws.open(...(args ?? [file]));
    const open = async (url = server.url, options = context) =>
      new ReviewPage(t, await openPage(t, browser, url, options));
    return Object.assign(await open(), { ws, server, open, ids: added.stdout.trim().split('\n') });
  };
}

/** Gives the viewport box of the `nth` occurrence of `text` inside an element. Runs in the browser. */
function boxOfText(element, [text, nth]) {
  const nodes = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode);
  let start = -1;
  for (let i = 0; i <= nth; i++) start = element.textContent.indexOf(text, start + 1);
  if (start < 0) throw new Error(`no "${text}" in "${element.textContent}"`);
  const edge = (offset, side) => {
    let left = offset;
    let index = 0;
    for (; left >= nodes[index].length; index++) left -= nodes[index].length;
    const node = nodes[index];
    const range = new Range();
    range.setStart(node, left);
    range.setEnd(node, left + 1);
    const box = range.getBoundingClientRect();
    const origin = element.getBoundingClientRect();
    return { x: box[side] - origin.left + (side === 'left' ? 1 : -1), y: box.top + box.height / 2 - origin.top };
  };
  return [edge(start, 'left'), edge(start + text.length - 1, 'right')];
}

export class ReviewPage {
  constructor(t, page) {
    page.setDefaultTimeout(15_000);
    t.after(() => assert.deepEqual(page.errors, []));
    this.page = page;
    this.main = page.getByRole('main');
    this.frame = page.frameLocator('iframe');
    this.box = page.getByRole('textbox', { name: 'Comment' });
    this.cards = page.getByRole('region', { name: 'Comments' }).getByRole('article');
    this.send = page.getByRole('button', { name: 'Send' });
  }

  card(text) {
    return this.cards.filter({ hasText: text });
  }

  /** Waits until the whole document is there and the picker listens. */
  async ready() {
    const framed = /html|app/.test(await this.page.locator('html').getAttribute('data-kind'));
    await (framed ? this.frame.locator('sidenote-overlay') : this.page.locator('main.complete')).waitFor({
      state: 'attached',
    });
  }

  /** The viewport positions of the two ends of some text. */
  async ends(within, text, nth = 0) {
    await this.ready();
    // Playwright's own scrolling misses a target in a part that is not laid out yet.
    // The parts around it are laid out over the next frames, which can move it again.
    await within.evaluate(async (element) => {
      for (let still = 0, last; still < 3; ) {
        element.scrollIntoView({ block: 'nearest' });
        await new Promise(requestAnimationFrame);
        const { top } = element.getBoundingClientRect();
        [still, last] = [top === last ? still + 1 : 0, top];
      }
    });
    const origin = await within.boundingBox();
    return (await within.evaluate(boxOfText, [text, nth])).map(({ x, y }) => ({ x: x + origin.x, y: y + origin.y }));
  }

  /** Drags over some text, and right-clicks it. */
  async pickPhrase(within, text, nth) {
    const [from, to] = await this.ends(within, text, nth);
    const { mouse } = this.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 2 });
    await mouse.up();
    await mouse.click(from.x + 2, from.y, { button: 'right' });
  }

  /** Right-clicks an element near its start. */
  async pick(element) {
    await this.ready();
    await element.click({ button: 'right', position: { x: 4, y: 6 } });
  }

  /** Suggests a wording for some text. */
  async suggest(within, text, wording) {
    await this.pickPhrase(within, text);
    await this.page.getByRole('radio', { name: 'Suggest' }).check();
    await this.page.getByRole('textbox', { name: 'Suggested wording' }).fill(wording);
    await this.save();
  }

  /** Fills the composer and saves. */
  async save(text) {
    if (text) await this.box.fill(text);
    await this.box.press('Control+Enter');
    await this.box.waitFor({ state: 'hidden' });
  }

  /** Waits until the text that has one kind of highlight is `expected`. */
  highlights(kind, expected, root = this.main) {
    const read = (_, name) =>
      [...(CSS.highlights.get(name) ?? [])].map(({ startContainer, startOffset, endContainer, endOffset }) => {
        const range = new Range();
        range.setStart(startContainer, startOffset);
        range.setEnd(endContainer, endOffset);
        return range.toString();
      });
    return eventually(async () => assert.deepEqual(await root.evaluate(read, `sidenote-${kind}`), expected));
  }

  /** Waits until there are `count` threads in the list. */
  counts(count) {
    return eventually(async () => assert.equal(await this.cards.count(), count));
  }
}

/** Whether any of an element is in the viewport. */
export const inView = (element) =>
  element.evaluate((node) => {
    const { top, bottom } = node.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });

/** Waits until all of an element is in the viewport, with nothing over its top, middle or bottom. */
export function onScreen(element) {
  const covers = (node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    const hits = [top + 2, top + height / 2, top + height - 2].map((y) =>
      document.elementFromPoint(left + width / 2, y),
    );
    return hits
      .filter((hit) => !node.contains(hit))
      .map((hit) => hit?.outerHTML.slice(0, 80) ?? `off screen at ${top}`);
  };
  return eventually(async () => assert.deepEqual(await element.evaluate(covers), []));
}

/** The source that a listed thread covers. */
export function sourceOf(ws, { file, anchor }) {
  return Buffer.from(ws.read(file)).subarray(anchor.start, anchor.end).toString();
}
