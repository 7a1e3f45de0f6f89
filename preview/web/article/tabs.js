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
   * A redline opens every changed tab. A click on one of them shows it alone, where the browser would close it.
   * @param {Event} event
   */
  function clicked(event) {
    const tab = event.target instanceof Element && event.target.closest('.tabs > .tab[open] > summary')?.parentElement;
    if (!tab || openBeside(tab).length === 0) return;
    event.preventDefault();
    closeOthers(tab);
  }
  main.addEventListener('toggle', toggled, true);
  main.addEventListener('click', clicked);
}
