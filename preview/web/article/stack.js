// The arithmetic of the margin: cards in a column, each as near to its text as the others allow.

const GAP = 8;
// Room for the button that leads to cards that were pushed off the top.
const HEADROOM = 36;

/**
 * The tops of cards that would each like to be at `want`, and may not overlap.
 * @param {{ want: number, height: number }[]} cards
 * @param {number} pivot This one gets its wish, and the others give way.
 * @param {number} [reach] But if its wish would push cards off the top, it moves down to make room, provided that it
 *   then ends above this line.
 */
export function stack(cards, pivot, reach = 0) {
  const tops = cards.map((card) => card.want);
  const packed = [0];
  for (let i = 0; i < pivot; i++) packed.push(packed[i] + cards[i].height + GAP);
  if (pivot && (packed[pivot] <= tops[pivot] || packed[pivot] + cards[pivot].height <= reach)) {
    for (const [i, least] of packed.entries()) tops[i] = Math.max(tops[i], least);
  } else if (pivot && reach) tops[pivot] = Math.max(tops[pivot], HEADROOM);
  for (let i = pivot + 1; i < cards.length; i++) tops[i] = Math.max(tops[i], tops[i - 1] + cards[i - 1].height + GAP);
  for (let i = pivot - 1; i >= 0; i--) tops[i] = Math.min(tops[i], tops[i + 1] - cards[i].height - GAP);
  return tops;
}

/**
 * Where the composer goes among the cards: after those whose text is above it. If they are few, those that have no room
 * there go below it, to stay in sight. If they are too many for that, the composer is where its card will be.
 * @param {{ want: number, height: number }[]} cards
 * @param {number} top The composer's.
 * @param {number} reach As for `stack`: cards are few if they end above this line.
 */
export function slotAt(cards, top, reach) {
  const above = cards.filter(({ want }) => want < top + 1);
  if (above.reduce((sum, { height }) => sum + height + GAP, 0) > reach) return above.length;
  let room = top;
  const slot = cards.findIndex(({ want, height }) => {
    room -= height + GAP;
    return want >= top || room < 0;
  });
  return slot < 0 ? cards.length : slot;
}
