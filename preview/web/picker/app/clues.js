// Reads what frameworks and their plugins leave on an element about where it was written. The server checks it all.

import { parentOf } from '../text.js';
import { textOf } from './evidence.js';

/** @import { Clue } from '../protocol.js' */
/** @typedef {Pick<Clue, 'kind'> & Partial<Clue>} Lead */

// How many components around an element are asked. Its text is often written where one of them is used.
const OWNERS = 8;
// How many are looked at to find those. One button of a library can be six components deep.
const MAX_DEPTH = 30;
const LIBRARY = /[/\\]node_modules[/\\_]/;
// The flag that Vue's compiler sets on an element whose text has code in it.
const VUE_DYNAMIC_TEXT = 1;

/** Attributes that hold `path:line:column`, which may be followed by the tag's name. */
const ADDRESS_ATTRIBUTES = [
  'data-source',
  'data-source-loc',
  'data-v-inspector',
  'data-insp-path',
  'data-locatorjs',
  'data-tsd-source',
  'data-loc',
];

/**
 * @param {string} kind
 * @param {unknown} address
 * @returns {Lead[]}
 */
function parse(kind, address) {
  const [, file, line, column] = /^(.+?\.\w+)(?::(\d+)(?::(\d+))?(?::.*)?)?$/.exec(String(address)) ?? [];
  return file ? [{ kind, file, line: Number(line ?? 0), column: Number(column ?? 1) }] : [];
}

/** @param {Element} element */
function fromAttributes(element) {
  /** @type {(...names: string[]) => string} */
  const joined = (...names) => names.flatMap((name) => element.getAttribute(name) ?? []).join(':');
  return [
    ...ADDRESS_ATTRIBUTES.flatMap((name) => parse('attribute', joined(name))),
    ...parse('attribute', joined('data-inspector-relative-path', 'data-inspector-line', 'data-inspector-column')),
    ...parse('attribute', joined('data-source-file', 'data-source-line', 'data-source-column')),
    ...parse('astro', joined('data-astro-source-file', 'data-astro-source-loc')),
  ];
}

/**
 * @param {any} element
 * @returns {Lead[]}
 */
function fromSvelte({ __svelte_meta: meta }) {
  if (!meta?.loc) return [];
  const { file, line, column, char } = meta.loc;
  // Svelte 4, which also gives an offset, counts lines from 0.
  /** @type {Lead[]} */
  const leads = [{ kind: 'svelte', file, line: char === undefined ? line : line + 1, column: column + 1 }];
  for (let at = meta.parent; at && leads.length <= OWNERS; at = at.parent) {
    if (at.type !== 'component') continue;
    const tag = at.componentTag;
    leads.push({ kind: 'svelte', file: at.file, line: at.line, column: at.column + 1, tag, component: true });
  }
  return leads;
}

/**
 * @param {any} element
 * @returns {Lead[]}
 */
function fromVue({ __vnode: node, __vueParentComponent: parent }) {
  const leads = parse('attribute', node?.props?.__v_inspector);
  // Slot content is mounted by one component and written in another, its context.
  let instance = node?.ctx ?? parent;
  const computed = node?.patchFlag > 0 && Boolean(node.patchFlag & VUE_DYNAMIC_TEXT);
  if (instance?.type.__file) leads.push({ kind: 'vue', file: instance.type.__file, computed });
  for (; instance?.vnode.ctx && leads.length <= OWNERS; instance = instance.vnode.ctx) {
    const tag = instance.type.__name ?? instance.type.name ?? /(\w+)\.vue$/.exec(instance.type.__file)?.[1] ?? '';
    leads.push({ kind: 'vue', file: instance.vnode.ctx.type.__file, tag, component: true });
  }
  return leads;
}

/**
 * The stack from when a fiber's element was last created. The fiber's own is from the first time, which may be several
 * hot reloads ago; its parent's children are current.
 * @param {any} fiber
 * @param {unknown} props
 * @returns {string}
 */
function stackOf(fiber, props) {
  const siblings = [fiber.return, fiber.return?.alternate].flatMap((parent) => {
    const given = parent?.memoizedProps;
    return [Array.isArray(given) ? given : given?.children].flat(3);
  });
  const current = props && siblings.find((sibling) => sibling?.props === props);
  return ((current || fiber)._debugStack ?? fiber.debugStack)?.stack ?? '';
}

/**
 * @param {any} element
 * @returns {Lead[]}
 */
function fromReact(element) {
  const own = (/** @type {string} */ prefix) =>
    element[Object.keys(element).find((key) => key.startsWith(prefix)) ?? ''];
  /** @type {Lead[]} */
  const leads = [];
  let fiber = own('__reactFiber$');
  // A server component has no fiber, only a record with a name, an owner and a stack.
  for (let depth = 0; fiber && depth < MAX_DEPTH; fiber = fiber._debugOwner ?? fiber.owner, depth++) {
    const type = fiber.type?.render ?? fiber.type ?? fiber;
    const about = depth ? { tag: type.displayName ?? type.name ?? '', component: true } : {};
    const { fileName: file, lineNumber: line, columnNumber: column } = fiber._debugSource ?? {};
    if (file) leads.push({ kind: 'react', file, line, column, ...about });
    // The first frame is React's own function for making elements, and the second its caller.
    const frames = stackOf(fiber, depth ? fiber.memoizedProps : own('__reactProps$')).match(/\w+:\/\/.*:\d+:\d+/g);
    const [, script, row, cell] = /^(.*):(\d+):(\d+)$/.exec(frames?.[1] ?? '') ?? [];
    if (script) leads.push({ kind: 'react', script, line: Number(row), column: Number(cell), ...about });
  }
  return leads.filter(({ file, script }) => !LIBRARY.test(file ?? script ?? '')).slice(0, OWNERS + 1);
}

/**
 * The clues of an element, or else of the nearest one around it that has any.
 * @param {Element} element
 * @returns {Clue[]}
 */
export function cluesOf(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    const bearer = at;
    const leads = [fromAttributes, fromSvelte, fromVue, fromReact].flatMap((read) => {
      try {
        return read(bearer);
      } catch {
        return []; // These are other programs' private fields, in any shape.
      }
    });
    if (!leads.length) continue;
    const about = { tag: at.localName, class: at.getAttribute('class') ?? '', text: textOf(at) };
    /** @type {(value: unknown) => number} */
    const count = (value) => (Number.isSafeInteger(value) ? Number(value) : 0);
    return leads.map((lead) => ({
      ...(lead.component ? {} : about),
      ...lead,
      file: String(lead.file ?? ''),
      tag: String(lead.tag ?? about.tag),
      line: count(lead.line),
      column: count(lead.column),
    }));
  }
  return [];
}
