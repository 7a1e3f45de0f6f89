// The picker: lets a reviewer choose a target in some content, and draws marks on it. It knows nothing of threads or
// the server, and speaks only the messages of protocol.js.

import { isInline, padded } from './boxes.js';
import { watchGestures } from './gestures.js';
import { pickByNumbers } from './gutter.js';
import { Marks } from './marks.js';
import { Overlay } from './overlay.js';
import { ceiling, Pointer } from './pointer.js';
import { DRAFT } from './protocol.js';
import { boxOf, describe, elementOf, narrower, pickableAround, selectedPhrase, wider } from './targets.js';
import { contentsOf, parentOf, trimmed } from './text.js';
import { Camera } from './visual/camera.js';

/** @import { Box, FromPicker, MarkType, Source, ToPicker } from './protocol.js' */
/** @import { Click, Target } from './targets.js' */

/** @type {Record<string, MarkType>} */
const MARK_KEYS = { c: 'comment', s: 'text', x: 'remove', i: 'point' };

/** @type {[string, MarkType][]} */
const SELECTION_TOOLS = [
  ['Comment', 'comment'],
  ['Suggest', 'text'],
  ['Remove', 'remove'],
];

/** @type {(box: Box) => Box} */
const plain = ({ left, top, width, height }) => ({ left, top, width, height });

/**
 * Opens the <details> that hide a target.
 * @param {Target} target
 */
function unfold(target) {
  const element = elementOf(target);
  for (let at = element && parentOf(element); at; at = parentOf(at)) {
    if (at instanceof HTMLDetailsElement && !element?.closest('summary')) at.open = true;
  }
}

/**
 * Scrolls a target into view. One that can be seen already is left where it is.
 * @param {Target} target
 */
function bringIntoView(target) {
  const element = elementOf(target);
  const before = boxOf(target);
  const floor = innerHeight - (Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom) || 0);
  const wasInView = before.top >= ceiling() && before.top + Math.min(before.height, 80) <= floor;
  if (!wasInView || before.left > innerWidth) element?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (!wasInView) scrollBy({ top: boxOf(target).top - floor / 3, behavior: 'instant' });
}

export class Picker {
  #overlay = new Overlay();
  /** @type {Target[]} The targets that the draft was widened from, innermost first. */
  #trail = [];
  /** @type {Click | undefined} */
  #click;
  /** @type {Map<string, string>} The last message of each type that is only sent when it changes. */
  #reported = new Map();
  #frame = 0;
  #source;
  #emit;
  #marks;
  #pointer;
  #tools;
  #camera;

  /**
   * @param {Source} source
   * @param {(message: FromPicker) => void} emit
   */
  constructor(source, emit) {
    this.#source = source;
    this.#emit = emit;
    this.#marks = new Marks(source, this.#overlay);
    this.#pointer = new Pointer(source, this.#overlay, emit);
    this.#camera = new Camera(source, emit);
    this.#tools = this.#addSelectionTools();

    if (source.scripted) this.#overlay.keepPresses();
    else pickByNumbers(source.root, (target) => this.#pick(target, 'comment', 'pointer'));
    watchGestures(source, this.#overlay.host, {
      hover: (under) => this.#pointer.hover(this.#tools.hidden ? under : null),
      click: (click) => emit({ type: 'activate', key: this.#marks.at(click) }),
      select: (phrase) => this.#showSelectionTools(phrase),
      pick: (under, click, phrase, how) => {
        if (!phrase) this.#pointer.hover(under);
        // A minified line may be the whole file, so a click means the piece of it that it is on.
        const piece = under.matches('.line > .piece') ? trimmed(contentsOf(under), source.root) : undefined;
        this.#pick(phrase ?? piece ?? this.#pointer.element ?? pickableAround(source, under), 'comment', how, click);
      },
    });
    for (const type of ['resize', 'toggle', 'load']) addEventListener(type, () => this.redraw(), true);
    // Marks are placed in the document's coordinates. Only a script can fix content to the viewport instead.
    const scrolled = (/** @type {Event} */ event) =>
      event.target === document && !source.scripted ? this.#reportDraft() : this.redraw();
    addEventListener('scroll', scrolled, { capture: true, passive: true });
    new ResizeObserver(() => this.redraw()).observe(source.root);
  }

  /** @param {ToPicker} message */
  receive(message) {
    switch (message.type) {
      case 'marks':
        this.#marks.marks = message.marks;
        break;
      case 'draft':
        this.#marks.draft = message.mark;
        this.#reported.delete('draft-box');
        this.#reportDraft();
        break;
      case 'active':
        this.#marks.active = message.key;
        break;
      case 'reveal':
        this.#reveal(this.#marks.find(message.key));
        break;
      case 'scroll-to': {
        const element = this.#source.elementOf(message.element);
        if (element) bringIntoView(element);
        break;
      }
      case 'label':
        return this.#pointer.label(message.element, message.text);
      case 'capture':
        return void this.#camera.shoot(this.#marks.find(DRAFT), message.at, message.shot);
      case 'resize':
        return this.#resizeDraft(message.wider);
      case 'key':
        return void this.press(message.key);
    }
    // A script can move its content in ways that no observer reports.
    if (this.#source.scripted) this.#marks.forget();
    this.#drawSoon();
  }

  /**
   * Acts on a key, and tells whether it is one of the picker's.
   * @param {string} key
   */
  press(key) {
    if (Object.hasOwn(MARK_KEYS, key)) {
      this.#pick(selectedPhrase(this.#source) ?? this.#pointer.element, MARK_KEYS[key], 'pointer');
    } else if (key === 'j' || key === 'k') this.#pointer.step(key === 'j');
    else if (key === '[' || key === ']') this.#pointer.resize(key === '[');
    else if (/^[wb]$/i.test(key)) this.#pointer.selectWord(/w/i.test(key), /[WB]/.test(key));
    else return false;
    return true;
  }

  /** Measures and draws everything again before the next paint. Call it when the content has changed. */
  redraw() {
    this.#marks.forget();
    this.#drawSoon();
  }

  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#overlay.attach();
      if (this.#source.scripted) this.#overlay.stayOnTop();
      const missing = this.#marks.draw();
      const closed = missing.filter((mark) => mark.closed).map(({ key }) => key);
      this.#report({ type: 'missing', keys: missing.map(({ key }) => key), closed });
      this.#pointer.draw();
      this.#reportDraft();
    });
  }

  /**
   * @param {Target | undefined} target
   * @param {MarkType} as
   * @param {'pointer' | 'touch' | 'resize'} how
   * @param {Click} [click]
   */
  #pick(target, as, how, click) {
    if (!target || !elementOf(target)?.isConnected) return;
    if (how !== 'resize') this.#trail = [];
    this.#click = click;
    const pick = describe(this.#source, target, click);
    pick.canNarrow ||= this.#trail.length > 0;
    if (how !== 'touch') getSelection()?.removeAllRanges();
    this.#tools.hidden = true;
    this.#pointer.hover(null);
    this.#pointer.resumeAt(elementOf(target));
    if (pick.look && as !== 'text') pick.shot = this.#camera.shoot(target, pick.at);
    this.#emit({ type: 'pick', pick, as, how });
  }

  /** @param {boolean} widen */
  #resizeDraft(widen) {
    const target = this.#marks.find(DRAFT);
    if (!target) return;
    const next = widen ? wider(this.#source, target) : (this.#trail.pop() ?? narrower(this.#source, target));
    if (next && widen) this.#trail.push(target);
    this.#pick(next, 'comment', 'resize', this.#click);
  }

  /** @param {Target | undefined} target */
  #reveal(target) {
    if (!target) return;
    this.#pointer.resumeAt(elementOf(target));
    unfold(target);
    bringIntoView(target);
    if (matchMedia('(prefers-reduced-motion)').matches) return;
    requestAnimationFrame(() => {
      const pulse = this.#overlay.add('pulse');
      this.#overlay.place(pulse, padded(boxOf(target), 3));
      pulse.addEventListener('animationend', () => pulse.remove());
    });
  }

  #reportDraft() {
    if (!this.#marks.draft) return;
    const target = this.#marks.find(DRAFT);
    const element = target && elementOf(target);
    let block = element;
    while (block && isInline(block)) block = parentOf(block);
    this.#report({
      type: 'draft-box',
      box: target ? plain(boxOf(target)) : null,
      block: block ? plain(boxOf(block)) : null,
      font: element ? getComputedStyle(element).font : '',
    });
  }

  /** @param {FromPicker} message Sent unless it repeats the last of its type. */
  #report(message) {
    const text = JSON.stringify(message);
    if (this.#reported.get(message.type) === text) return;
    this.#reported.set(message.type, text);
    this.#emit(message);
  }

  #addSelectionTools() {
    const tools = Object.assign(this.#overlay.add('tools'), { hidden: true, role: 'toolbar', ariaLabel: 'Selection' });
    for (const [label, as] of SELECTION_TOOLS) {
      const button = Object.assign(document.createElement('button'), { textContent: label });
      button.addEventListener('click', () => this.#pick(selectedPhrase(this.#source), as, 'pointer'));
      tools.append(button);
    }
    tools.addEventListener('mousedown', (event) => event.preventDefault()); // Keeps the selection.
    return tools;
  }

  /** @param {Range | undefined} phrase */
  #showSelectionTools(phrase) {
    this.#tools.hidden = !phrase;
    if (!phrase) return;
    if (!this.#pointer.byKeyboard) this.#pointer.hover(null);
    // A touch screen puts its own menu above the selection.
    const covered = matchMedia('(pointer: coarse)').matches ? innerHeight : ceiling();
    this.#overlay.placeBeside(this.#tools, padded(boxOf(phrase), 2), covered);
  }
}
