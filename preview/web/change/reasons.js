// After a round: says above each difference which comment asked for it, and flags what does not add up.

import { addressOf, file } from '../address.js';
import { element, find } from '../dom.js';
import { pushes } from '../server.js';
import { state, watch } from '../store.js';
import { fromPicker } from '../surface.js';
import { showThread } from '../threads/marking.js';
import { excerpt } from '../words.js';

/** @import { Chunks } from '../article/chunks.js' */
/** @import { Reason, Request } from '../wire.js' */

// How much of a comment a label quotes.
const QUOTED = 90;

const CAUSES = { unasked: 'No comment asked for this', later: 'Edited after the round' };

/**
 * @param {Request} request
 * @param {string} className
 * @param {string} lead
 */
function linkTo({ file: other, id, comment }, className, lead) {
  const button = element('button', className, element('b', '', lead), ` ${excerpt(comment, QUOTED)}`);
  button.addEventListener('click', () =>
    other === file ? showThread(id) : location.assign(addressOf(other, { thread: id })),
  );
  return button;
}

/**
 * @param {Reason[]} reasons Those of one chunk.
 * @param {string} message The reviewer's, for the whole round.
 */
function stripOf(reasons, message) {
  const requests = new Map(reasons.flatMap((reason) => reason.requests).map((request) => [request.id, request]));
  const links = [...requests.values()].map((request) =>
    request.ref ? linkTo(request, 'asked', `Mark ${request.ref}`) : linkTo(request, 'accepted', 'You accepted'),
  );
  const flags = Object.entries(CAUSES).filter(([cause]) => reasons.some((reason) => reason.cause === cause));
  const said =
    message && flags[0]?.[0] === 'unasked' ? element('span', '', `Your message: ${excerpt(message, QUOTED)}`) : '';
  return element('div', 'reasons', ...links, ...flags.map(([cause, text]) => element('span', cause, text)), said);
}

/**
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 * @param {() => void} changed
 */
export function startReasons(main, chunks, changed) {
  /** @type {{ revision: string, message: string, reasons: Reason[] }} */
  let last = { revision: '', message: '', reasons: [] };

  function draw() {
    if (last.revision !== chunks.revision()) return;
    for (const strip of main.querySelectorAll('.reasons')) strip.remove();
    for (const node of main.querySelectorAll('[data-cause]')) node.removeAttribute('data-cause');
    for (const { element, cause } of last.reasons) chunks.elementOf(element)?.setAttribute('data-cause', cause);
    const byChunk = Map.groupBy(last.reasons, ({ element }) => chunks.elementOf(element)?.closest('.chunk'));
    /** @type {{ chunk?: Element | null, text?: string }} A run of blocks with one reason has it said once. */
    let before = {};
    for (const [chunk, reasons] of byChunk) {
      const strip = stripOf(reasons, last.message);
      if (before.text !== strip.textContent || before.chunk !== chunk?.previousElementSibling) chunk?.prepend(strip);
      before = { chunk, text: strip.textContent };
    }
    changed();
  }

  pushes.on('reasons', (push) => {
    last = push;
    draw();
  });
  fromPicker.on('ready', draw);
  watch(['change'], () => {
    const idle = state.change?.idle ?? [];
    const list = find('#idle');
    list.hidden = !idle.length;
    const rows = idle.map((request) => linkTo(request, '', `Mark ${request.ref} in ${request.file}`));
    list.replaceChildren(element('b', '', 'Reported as applied, but nothing changed there'), ...rows);
  });
}
