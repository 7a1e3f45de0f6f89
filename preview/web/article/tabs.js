// Keeps one tab of each set open. A tab is a <details>, so whatever unfolds a comment's text also shows its tab.

/** @param {HTMLElement} main */
export function startTabs(main) {
  /** @param {Event} event */
  function toggled({ target: tab }) {
    if (!(tab instanceof HTMLDetailsElement) || !tab.matches('.tabs > .tab')) return;
    const others = [...(tab.parentElement?.querySelectorAll(':scope > .tab[open]') ?? [])].filter(
      (other) => other !== tab,
    );
    if (tab.open) for (const other of others) other.removeAttribute('open');
    else tab.open = others.length === 0;
  }
  main.addEventListener('toggle', toggled, true);
}
