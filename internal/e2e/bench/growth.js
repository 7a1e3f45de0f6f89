// Measures how time, memory and disk grow with a workspace's size and past, and prints Markdown table rows as
// commands.js does. It needs Linux, and GNU time for peak memory.
//
//   node internal/e2e/bench/growth.js [start] [past] [apply] [tenfold] [journal]
import { execFileSync, spawnSync } from 'node:child_process';
import { BINARY, Workspace } from '../support/index.js';
import { generate, median, repeat, row, timed } from './measure.js';

async function inWorkspace(files, measure) {
  const ws = new Workspace(files);
  try {
    return await measure(ws);
  } finally {
    await ws.close();
  }
}

function run(ws, args, input, program = BINARY) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: ws.root, env: ws.env, input, maxBuffer: 1 << 30 });
  if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
  return { stdout: String(stdout), stderr: String(stderr) };
}

const addAll = (ws, requests) => run(ws, ['add', '--stdin'], requests.map((each) => JSON.stringify(each)).join('\n'));
const peakMB = (ws, ...args) =>
  Number(
    run(ws, ['-f', '%M', BINARY, ...args], '', 'time')
      .stderr.split('\n')
      .at(-2),
  ) / 1024;
const times = (ws, ...args) => repeat(7, () => timed(() => run(ws, args)));
const compare = (name, size, value, floor, floorName, unit) =>
  console.log(
    `| ${name} | ${size} | ${value.toFixed(1)} ${unit} | | ${floorName}: ${floor.toFixed(1)} ${unit} (${(value / floor).toFixed(1)}x) |`,
  );

/** Starts each program 200 times from a shell, whose own cost is small. */
async function start() {
  await inWorkspace({ 'empty.go': 'package main\n\nfunc main() {}\n' }, async (ws) => {
    execFileSync('go', ['build', 'empty.go'], { cwd: ws.root });
    const each = async (program) => {
      const loop = ['-c', 'for i in $(seq 200); do "$0" version; done', program];
      return median(await repeat(5, () => timed(() => run(ws, loop, '', 'sh')))) / 200;
    };
    compare('`sidenote version`', '', await each(BINARY), await each('./empty'), 'an empty Go program', 'ms');
  });
}

/** A document after some rounds of typing, commenting and resolving, with one comment open. */
function afterRounds(rounds) {
  let source = generate(1000);
  return inWorkspace({ 'a.md': source }, async (ws) => {
    ws.commit();
    const took = [];
    for (let n = 0; n < rounds; n++) {
      const began = performance.now();
      source = source.replace(`## Section ${n * 5}\n\n`, `$&Typed in round ${n}, with some care. `);
      ws.write('a.md', source);
      const id = run(ws, [
        'add',
        'a.md',
        '--quote',
        `round ${n},`,
        '-m',
        'Say this more plainly, please.',
      ]).stdout.trim();
      for (const step of [['send'], ['pull'], ['progress', id], ['done']]) run(ws, step);
      took.push(performance.now() - began);
    }
    run(ws, ['add', 'a.md', '--line', '1', '-m', 'Still open.']);
    const disk = Number.parseInt(run(ws, ['-sk', '.sidenote'], '', 'du').stdout, 10) / 1024;
    const [list, all] = [await times(ws, 'list'), await times(ws, 'list', '--all')];
    return { list, all, memory: peakMB(ws, 'list'), disk, took };
  });
}

async function past() {
  const [fresh, old, size] = [await afterRounds(0), await afterRounds(150), '1 MB, 150 resolved rounds'];
  row('`list` with a past', size, old.list, fresh.list, 'no past');
  row('`list --all` with a past', size, old.all, fresh.all, 'no past');
  row('A whole round', '1 MB, rounds 141 to 150', old.took.slice(-10), old.took.slice(5, 15), 'rounds 6 to 15');
  compare('`list` with a past, peak memory', size, old.memory, fresh.memory, 'no past', 'MB');
  compare('`.sidenote` on disk', size, old.disk, fresh.disk, 'no past', 'MB');
}

/** Small documents in folders of ten, each with three suggestions. */
function withSuggestions(count, measure) {
  const names = Array.from({ length: count }, (_, n) => `part${Math.floor(n / 10)}/page${n}.md`);
  const files = Object.fromEntries(
    names.map((name) => [name, `${generate(4)}Alpha of ${name}.\n\nBeta here.\n\nGamma too.\n`]),
  );
  return inWorkspace(files, (ws) => {
    ws.commit();
    addAll(
      ws,
      names.flatMap((file) => ['Alpha', 'Beta', 'Gamma'].map((quote) => ({ file, quote, suggest: `New ${quote}` }))),
    );
    return measure(ws, names);
  });
}

async function apply() {
  const measure = async (ws, [file]) => {
    const [waits, applying] = [[], ws.spawn(BINARY, ['apply', '--all'])];
    const took = timed(() => applying.exited);
    while (applying.code === undefined)
      waits.push(await timed(() => ws.sidenote('add', file, '--whole', '-m', 'Meanwhile')));
    if (applying.code !== 0) throw new Error(applying.stderr);
    return { took: await took, waits };
  };
  const [few, many] = [await withSuggestions(250, measure), await withSuggestions(1000, measure)];
  compare('`apply --all`', '1,000 files, 3,000 suggestions', many.took / 1000, few.took / 1000, '250 files', 's');
  row('Another `add` meanwhile', '1,000 files', many.waits, few.waits, '250 files');
}

/** A whole round of the agent's loop. Each comment is on record in the journal too. */
async function tenfold() {
  const measure = async (ws) => {
    const figures = { 'list --json': median(await times(ws, 'list', '--json')) };
    for (const step of ['send', 'pull', 'done']) figures[step] = await timed(() => run(ws, [step]));
    return { figures, memory: peakMB(ws, 'list', '--json') };
  };
  const [usual, large] = [await withSuggestions(200, measure), await withSuggestions(2000, measure)];
  for (const [step, time] of Object.entries(large.figures)) {
    compare(`\`${step}\``, '2,000 files, 6,000 threads', time, usual.figures[step], 'a tenth of each', 'ms');
  }
  compare(
    '`list --json`, peak memory',
    '2,000 files, 6,000 threads',
    large.memory,
    usual.memory,
    'a tenth of each',
    'MB',
  );
}

/** One document with many threads, before and after `git clean` has taken their queue. */
async function journal() {
  const measure = (threads) =>
    inWorkspace({ 'a.md': generate(40) }, async (ws) => {
      ws.commit();
      addAll(ws, Array(threads).fill({ file: 'a.md', line: 3, comment: 'Say this more plainly, please.' }));
      const add = median(await times(ws, 'add', 'a.md', '--line', '1', '-m', 'One more.'));
      ws.git('clean', '-fdxq');
      return { '`add`': add, '`list --json` from the journal alone': median(await times(ws, 'list', '--json')) };
    });
  const [usual, large] = [await measure(1000), await measure(10_000)];
  for (const [name, time] of Object.entries(large)) {
    compare(name, 'a journal of 10,000 threads', time, usual[name], 'a tenth', 'ms');
  }
}

for (const [name, measure] of Object.entries({ start, past, apply, tenfold, journal })) {
  if (process.argv.length === 2 || process.argv.includes(name)) await measure();
}
