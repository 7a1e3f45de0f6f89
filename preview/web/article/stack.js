// The arithmetic of the margin: cards in a column, each as near to its text as the others allow.

const GAP = 8;

/**
 * The tops of cards that would each like to be at `want`, and may not overlap.
 * @param {{ want: number, height: number }[]} cards
 * @param {number} pivot This one gets its wish.
 */
export function stack(cards, pivot) {
  const tops = cards.map((card) => card.want);
  for (let i = pivot + 1; i < cards.length; i++) tops[i] = Math.max(tops[i], tops[i - 1] + cards[i - 1].height + GAP);
  for (let i = pivot - 1; i >= 0; i--) tops[i] = Math.min(tops[i], tops[i + 1] - cards[i].height - GAP);
  return tops;
}
