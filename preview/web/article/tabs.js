// Keeps one tab of each set open. A tab is a <details>, so whatever unfolds a comment's text also shows its tab.

/** @param {Element} tab */
const openBeside = (tab) =>
  [...(tab.parentElement?.querySelectorAll(':scope > .tab[open]') ?? [])].filter((other) => other !== tab);

/** @param {Element} tab */
function closeOthers(tab) {
  for (const other of openBeside(tab)) other.removeAttribute('open');
}

/** @param {HTMLElement} main */
export function startTabs(main) {
  /** @param {Event} event */
  function toggled({ target: tab }) {
    if (!(tab instanceof HTMLDetailsElement) || !tab.matches('.tabs > .tab')) return;
    if (tab.open) closeOthers(tab);
    else tab.open = openBeside(tab).length === 0;
  }

  /**
   * A click shows its tab alone, in the same frame. That goes for one of the several that a redline opens too.
   * @param {Event} event
   */
  function clicked(event) {
    const tab = event.target instanceof Element && event.target.closest('.tabs > .tab > summary')?.parentElement;
    if (!tab) return;
    event.preventDefault();
    tab.setAttribute('open', '');
    closeOthers(tab);
  }
  main.addEventListener('toggle', toggled, true);
  main.addEventListener('click', clicked);
}
