// Writes and reads the selectors of elements that have no source. They reach into open shadow roots.

const INTO_SHADOW = ' >>> ';
const NAMES = ['id', 'data-testid', 'data-test', 'data-cy'];
const GENERATED_IDS = [
  /[:«]|_[rR]_\w*_/, // React's useId, which counts in letters too: radix-_r_d_
  /^(radix|headlessui|mui|mantine|react-aria|react-select|base-ui|reka|bits|downshift|rc|cdk|mat|el-id|pv_id)[-_\d]/,
  /^(ember|recharts|highcharts|apexcharts|v)-?\w*\d/,
  /\d{4}/,
];

/**
 * Whether a library has counted an id out, and will give it to another element next time.
 * @param {string} id
 */
export const isGenerated = (id) => GENERATED_IDS.some((pattern) => pattern.test(id));

/**
 * @param {Element} element
 * @returns {string}
 */
export function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at === document.body ? null : at.parentElement) {
    const named = at;
    const name = NAMES.map((attribute) => {
      const value = named.getAttribute(attribute);
      if (!value || (attribute === 'id' && isGenerated(value))) return '';
      return attribute === 'id' ? `#${CSS.escape(value)}` : `[${attribute}=${CSS.escape(value)}]`;
    }).find((selector) => selector && root.querySelectorAll(selector).length === 1);
    const alike = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === named.localName);
    steps.unshift(
      name ?? CSS.escape(at.localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : ''),
    );
    if (name) break;
  }
  return (root instanceof ShadowRoot ? selectorOf(root.host) + INTO_SHADOW : '') + steps.join(' > ');
}

/**
 * @param {string} selector
 * @param {(root: ShadowRoot) => void} [entered]
 */
export function select(selector, entered) {
  /** @type {Element[] | undefined} */
  let found;
  try {
    for (const part of selector.split(INTO_SHADOW)) {
      const shadows = found?.flatMap((element) => element.shadowRoot ?? []);
      for (const root of shadows ?? []) entered?.(root);
      found = (shadows ?? [document]).flatMap((root) => [...root.querySelectorAll(part)]);
    }
  } catch {
    return []; // A queue can hold any string as a selector.
  }
  return found ?? [];
}

/** @param {string} selector */
export const loosened = (selector) => selector.replace(/:nth-of-type\(\d+\)/g, '');

/**
 * A selector that still matches when wrappers have been put between its steps.
 * @param {string} selector
 */
export const stretched = (selector) => loosened(selector).replaceAll(' > ', ' ');
