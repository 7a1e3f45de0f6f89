// Scrolling to an element of an article, which may not be laid out yet, or be folded away.

/**
 * Scrolls an element of the document to the top. Its part and those beside it are laid out first: until then their
 * heights are guesses, and only Chromium makes up for that.
 * @param {Element} target
 */
export function jumpTo(target) {
  target.dispatchEvent(new Event('reveal', { bubbles: true })); // A change opens its fold.
  const part = target.closest('.part');
  for (const near of [part?.previousElementSibling, part, part?.nextElementSibling]) near?.classList.add('near');
  target.scrollIntoView();
}

/**
 * Like `jumpTo`, but first opens the <details> and tabs that the element is in.
 * @param {Element} target
 */
export function revealAtTop(target) {
  for (let at = target.closest('details'); at; at = at.parentElement?.closest('details') ?? null) at.open = true;
  jumpTo(target);
}
