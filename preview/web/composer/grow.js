// Makes a text field as tall as its text, in browsers without `field-sizing: content` (Safari before 26.2).

const native = CSS.supports('field-sizing', 'content');

/** @param {HTMLTextAreaElement} field */
function fit(field) {
  if (!field.offsetWidth) return;
  field.style.height = '0';
  field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
}

/**
 * Returns a function to call after a script has set the field's value.
 * @param {HTMLTextAreaElement} field
 */
export function growWithText(field) {
  if (native) return () => {};
  field.addEventListener('input', () => fit(field));
  // It is also resized when it is first shown. Sizing it inside the observer's own turn would be reported as a loop.
  new ResizeObserver(() => requestAnimationFrame(() => fit(field))).observe(field);
  return () => fit(field);
}
