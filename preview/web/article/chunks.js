// The rendered Markdown in <main>, as the server's list of chunks.
//
// Chunks are grouped into parts of a few screens each. The browser skips the layout of parts far from the viewport
// (content-visibility), which keeps a huge document quick while find-in-page still sees all of it.

import { element } from '../dom.js';

/** @import { Source } from '../picker/protocol.js' */
/** @import { Amendment, Patch } from '../wire.js' */
/** @typedef {{ key: string, count: number, first: number, size: number, node: HTMLElement }} Chunk */

// Characters of HTML in a part. Smaller parts lay out sooner; larger ones leave fewer for the browser to track.
const PART_SIZE = 10_000;
// A guess at a part's height until it has been laid out.
const PIXELS_PER_CHARACTER = 0.33;

/**
 * Opens the <details> of new chunks that were open in the ones they replace.
 * @param {ParentNode[]} gone
 * @param {ParentNode[]} fresh
 */
function keepDetailsOpen(gone, fresh) {
  const [before, after] = [gone, fresh].map((list) => list.flatMap((node) => [...node.querySelectorAll('details')]));
  /** @param {Element} details */
  const title = (details) => details.querySelector('summary')?.textContent;
  for (const [index, details] of before.length ? after.entries() : []) {
    const old =
      before.length === after.length ? before[index] : before.find((other) => title(other) === title(details));
    if (old) details.open = old.open;
  }
}

/** @implements {Source} */
export class Chunks {
  scripted = false;
  /** @type {Chunk[]} */
  #chunks = [];
  /** @type {WeakMap<Element, Chunk>} */
  #byNode = new WeakMap();
  /** @type {WeakMap<Element, number>} */
  #sizes = new WeakMap();
  #revision;
  #observer;

  /**
   * Takes over the chunks that boot.js has put in `root`.
   * @param {HTMLElement} root
   * @param {() => void} onNear Called when other parts have come near the viewport.
   */
  constructor(root, onNear) {
    this.root = root;
    this.#revision = root.dataset.revision ?? '';
    this.#observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) target.classList.toggle('near', isIntersecting);
        onNear();
      },
      { root: document, rootMargin: '100% 0px' },
    );
    for (const part of root.children) {
      this.#observer.observe(part);
      for (const node of /** @type {Iterable<HTMLElement>} */ (part.children)) {
        const chunk = this.#chunk(node, node.dataset.key ?? '', Number(node.dataset.count), node.innerHTML.length);
        this.#chunks.push(chunk);
        this.#resize(part, chunk.size);
      }
    }
    this.#number(0);
  }

  revision = () => this.#revision;

  keys = () => this.#chunks.map((chunk) => chunk.key);

  /** @param {Element} node */
  idOf(node) {
    const number = node.getAttribute('data-sn');
    const chunk = this.#byNode.get(node.closest('.chunk') ?? node);
    return chunk && number !== null ? chunk.first + Number(number) : undefined;
  }

  /** @param {number} id */
  elementOf(id) {
    const chunk = this.#chunkOf(id);
    return chunk?.node.querySelector(`[data-sn="${id - chunk.first}"]`) ?? undefined;
  }

  nearTest() {
    const spans = [...this.root.children].flatMap(
      (part) => (part.classList.contains('near') && this.#spanOf(part)) || [],
    );
    return (/** @type {number} */ id) => spans.some(({ from, to }) => id >= from && id < to);
  }

  /** @param {Element} part Its elements have the numbers from `from` up to `to`. */
  #spanOf(part) {
    const [head, tail] = [part.firstElementChild, part.lastElementChild].map((node) => node && this.#byNode.get(node));
    return head && tail ? { from: head.first, to: tail.first + tail.count } : undefined;
  }

  /**
   * Returns a function that tells roughly how far down the viewport an element is, without laying out its part. It
   * holds only until the layout changes.
   */
  estimator() {
    /** @type {{ from: number, to: number, box: DOMRect } | undefined} The part of the element asked about last. */
    let last;
    return (/** @type {number} */ id) => {
      if (!last || id < last.from || id >= last.to) {
        const part = this.#chunkOf(id)?.node.parentElement;
        const span = part && this.#spanOf(part);
        if (!part || !span) return this.end();
        last = { ...span, box: part.getBoundingClientRect() };
      }
      return last.box.top + (last.box.height * (id - last.from)) / (last.to - last.from);
    };
  }

  /** Where the text ends in the viewport. The root's own end would not do: it stretches with the margin beside it. */
  end() {
    return this.root.lastElementChild?.getBoundingClientRect().bottom ?? this.root.getBoundingClientRect().top;
  }

  /**
   * Changes only the chunks that differ, so that the selection, the scroll position and the rest stay as they are.
   * @param {Patch} patch
   */
  apply({ revision, start, remove, chunks }) {
    const old = this.#chunks.slice(start, start + remove);
    /** @type {Map<string, number[]>} */
    const spare = new Map();
    for (const [index, { key }] of [...old.entries()].reverse()) {
      if (!chunks[index]?.amends) spare.get(key)?.push(index) ?? spare.set(key, [index]);
    }
    const reused = chunks.map(({ key, html, amends }, index) => {
      if (amends) return index;
      return html === undefined ? spare.get(key)?.pop() : undefined;
    });
    const next = chunks.map(({ key, count, html = '', amends }, index) => {
      const at = reused[index];
      if (amends) return this.#amend(old[index], { key, count, html }, amends);
      if (at !== undefined) return Object.assign(old[at], { count });
      return this.#chunk(Object.assign(element('div', 'chunk'), { innerHTML: html }), key, count, html.length);
    });
    const gone = [...spare.values()].flat().sort((a, b) => a - b);
    keepDetailsOpen(
      gone.map((index) => old[index].node),
      next.filter((_, index) => reused[index] === undefined).map(({ node }) => node),
    );

    // A reused chunk stays where it is unless it is out of order with the ones beside it.
    const order = reused.filter((at) => at !== undefined);
    let [settled, seen] = [-1, 0];
    for (const [index, chunk] of next.entries()) {
      const at = reused[index];
      if (at !== undefined && at < (order[++seen] ?? Number.POSITIVE_INFINITY) && at > settled) settled = at;
      else this.#place(chunk, next[index - 1] ?? this.#chunks[start - 1]);
    }
    for (const index of gone) this.#takeOut(old[index]);

    this.#chunks = [...this.#chunks.slice(0, start), ...next, ...this.#chunks.slice(start + remove)];
    this.#number(start);
    this.#revision = revision;
  }

  /**
   * Replaces a part of a chunk, such as one item of a long list.
   * @param {Chunk} chunk
   * @param {{ key: string, count: number, html: string }} now
   * @param {Amendment} amendment
   */
  #amend(chunk, { key, count, html }, { parent, after, before, next }) {
    const [holder, from, to] = [parent, after, before].map((number) =>
      chunk.node.querySelector(`[data-sn="${number}"]`),
    );
    const range = new Range();
    range.selectNodeContents(holder ?? chunk.node);
    if (from) range.setStartAfter(from);
    if (to) range.setEndBefore(to);
    const [gone, fresh] = [
      range.extractContents(),
      Object.assign(document.createElement('template'), { innerHTML: html }).content,
    ];
    for (const node of count === chunk.count ? [] : chunk.node.querySelectorAll('[data-sn]')) {
      const number = Number(node.getAttribute('data-sn'));
      if (number >= next) node.setAttribute('data-sn', String(number + count - chunk.count));
    }
    keepDetailsOpen([gone], [fresh]);
    range.insertNode(fresh);
    return Object.assign(chunk, { key, count });
  }

  /**
   * @param {HTMLElement} node
   * @param {string} key
   * @param {number} count
   * @param {number} size
   */
  #chunk(node, key, count, size) {
    const chunk = { key, count, first: 0, size, node };
    this.#byNode.set(node, chunk);
    return chunk;
  }

  /** @param {number} from */
  #number(from) {
    for (let index = Math.max(from, 0); index < this.#chunks.length; index++) {
      const previous = this.#chunks[index - 1];
      this.#chunks[index].first = previous ? previous.first + previous.count : 0;
    }
  }

  /** @param {number} id */
  #chunkOf(id) {
    let [low, high] = [0, this.#chunks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { first, count } = this.#chunks[middle];
      if (id < first) high = middle;
      else if (id >= first + count) low = middle + 1;
      else return this.#chunks[middle];
    }
    return undefined;
  }

  /**
   * @param {Chunk} chunk
   * @param {Chunk | undefined} previous
   */
  #place(chunk, previous) {
    this.#takeOut(chunk);
    const part = previous?.node.parentElement ?? this.root.firstElementChild;
    const size = (part && this.#sizes.get(part)) ?? 0;
    if (!part) this.root.append(this.#newPart([chunk]));
    else if (previous && size > (previous.node.nextSibling ? 4 : 1) * PART_SIZE) {
      const rest = [...part.children].slice([...part.children].indexOf(previous.node) + 1);
      if (rest.length) part.after(this.#newPart(rest.flatMap((node) => this.#byNode.get(node) ?? [])));
      part.after(this.#newPart([chunk]));
    } else {
      part.insertBefore(chunk.node, previous ? previous.node.nextSibling : part.firstChild);
      this.#resize(part, chunk.size);
    }
  }

  /** @param {Chunk[]} chunks */
  #newPart(chunks) {
    const part = element('div', 'part');
    for (const chunk of chunks) {
      this.#takeOut(chunk);
      part.append(chunk.node);
      this.#resize(part, chunk.size);
    }
    this.#observer.observe(part);
    return part;
  }

  /** @param {Chunk} chunk */
  #takeOut({ node, size }) {
    const part = node.parentElement;
    if (!part) return;
    node.remove();
    this.#resize(part, -size);
    if (part.firstChild) return;
    this.#observer.unobserve(part);
    part.remove();
  }

  /**
   * @param {Element} part
   * @param {number} by
   */
  #resize(part, by) {
    const size = (this.#sizes.get(part) ?? 0) + by;
    this.#sizes.set(part, size);
    /** @type {HTMLElement} */ (part).style.containIntrinsicHeight =
      `auto ${Math.round(size * PIXELS_PER_CHARACTER)}px`;
  }
}
