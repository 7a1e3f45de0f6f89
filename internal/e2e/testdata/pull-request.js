// A small repository before and after a pull request.

const filler = (word) => Array.from({ length: 6 }, (_, i) => `${word} step ${i + 1} takes a day.\n\n`).join('');

const plan = (middle) => `# Plan\n\nThe budget is small.\n\n${filler('Planning')}${middle}\n${filler('Launch')}The end.\n`;

const notes = (time) =>
  `# Shop\n\nThe shop opens at nine on every working day of the year.\n\nIt closes at ${time}.\n\nDeliveries come to the back door.\n`;

const source = ['total = 1\n', 'print("sum", total)\n', 'done()'];
const cells = [{ cell_type: 'code', execution_count: null, id: 'a', metadata: {}, outputs: [], source }];
const notebook = { cells, metadata: {}, nbformat: 4, nbformat_minor: 5 };

export const BEFORE = {
  'docs/Release plan.md': plan('We ship one day.\n\nNobody owns the launch.\n'),
  'cart.go': 'package cart\n\nfunc Total() error {\n\treturn nil\n}\n',
  'old.txt': 'Obsolete.\n',
  'shop.md': notes('five'),
  'README.md': '# Shop\n\nNot in the change.\n',
};

export const AFTER = {
  'docs/Release plan.md': plan(
    'We ship in spring, with luck.\n\n- Fix the **cart**\n- Write the guide\n- Tell the press\n\nÇa coûte 5 € @bob, or `less`,\nover two lines.\n\nThis paragraph goes.\n',
  ),
  'cart.go': `package cart

func Total() error {
\tif err := price(); err != nil {
\t\treturn err
\t}
\tif err := tax(); err != nil {
\t\treturn err
\t}
\treturn nil
}
`,
  'old.txt': null,
  'shop.md': null,
  'notes/moved.md': notes('six'),
  'sums.ipynb': `${JSON.stringify(notebook, null, 1)}\n`,
  'windows.md': '\ufeff# Windows\r\n\r\nSaved with CRLF.\r\n\r\nNo line end here',
};

/** The number of the `nth` line, from 0, that holds some text. */
export function lineOf(source, text, nth = 0) {
  return source.split('\n').flatMap((line, i) => (line.includes(text) ? [i + 1] : []))[nth];
}
