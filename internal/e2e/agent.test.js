import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BINARY, createWorkspace } from './support/index.js';
import { connectAgent } from './support/mcp.js';
import { shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const PLAN = '# Plan\n\nWe ship in spring.\n\nThe budget is small.\n\nNobody owns the launch.\n\nRisks are few.\n';

test('a scripted agent works three rounds against a real browser', async (t) => {
  const reviewer = await review(t, { 'plan.md': PLAN });
  const { ws, page, main, server } = reviewer;
  const comment = async (text, says) => {
    await reviewer.pick(main.getByText(text));
    await reviewer.save(says);
  };
  const barSays = (text) => page.locator('#run').getByText(text).waitFor();
  const edit = (from, to) => ws.write('plan.md', ws.read('plan.md').replace(from, to));
  const refused = async (pattern, ...args) => {
    const { code, stderr } = await ws.run(args);
    assert.equal(code, 1);
    assert.match(stderr, pattern);
  };

  await t.test('marks clear one by one, and one is retracted mid-run', async () => {
    const waiter = ws.spawn(BINARY, ['wait']);
    await comment('We ship', 'Say March');
    await comment('The budget', 'Give a figure');
    await comment('Nobody owns', 'Name Ada');
    await page.locator('#send[data-count="3"]').click();
    assert.equal((await waiter.exited).code, 0);
    await barSays('Waiting for the agent');
    const { marks } = JSON.parse(await ws.sidenote('pull'));
    assert.deepEqual(
      marks.map(({ ref, address }) => `${ref} ${address}`),
      ['01 plan.md:3:1', '02 plan.md:5:1', '03 plan.md:7:1'],
    );
    await barSays('0 of 3');
    edit('in spring', 'in March');
    await ws.sidenote('progress', '01');
    await barSays('1 of 3');
    await main.getByText('We ship in March.').waitFor();
    await reviewer.counts(2);

    await reviewer.card('Name Ada').click();
    await reviewer.card('Name Ada').getByRole('button', { name: 'Delete' }).click();
    await barSays('2 of 3');
    await refused(/deleted/, 'show', '03');
    await ws.sidenote('defer', '02', 'In which currency?');
    await reviewer.card('In which currency?').waitFor();
    assert.match(await ws.sidenote('done'), /1 applied, 1 deferred \(02: In which currency\?\), 1 retracted/);
    await barSays('1 applied, 1 deferred, 1 retracted');
  });

  await t.test('an agent is killed, its lease runs out, and another finishes', async () => {
    edit('Risks are few.', 'Risks are few, and known.');
    await main.getByText('and known').waitFor();
    await comment('Risks are', 'List them');
    await ws.sidenote('reply', (await ws.list())[0].id, 'Euros');
    await page.locator('#send[data-count="2"]').click();
    await barSays('Waiting for the agent');

    const doomed = await connectAgent(ws, { SIDENOTE_LEASE: '1s' });
    const first = await doomed.call('pull');
    assert.equal(first.targets[0].humanEdits[0].afterExcerpt, 'Risks are few, and known.');
    assert.equal(first.summary.humanEditCount, 1, "the agent's own edit is not the human's");
    edit('small', '€900');
    await doomed.call('progress', { refs: ['04'] });
    doomed.kill();

    assert.equal((await ws.run(['wait'])).code, 0);
    await barSays('Waiting for the agent');
    const second = JSON.parse(await ws.sidenote('pull'));
    assert.deepEqual([second.id, second.marks.map(({ ref }) => ref)], [first.id, ['05']]);
    await refused(/superseded/, 'progress', '05', '--lease', first.lease);
    await ws.sidenote('fail', 'I know of no risks');
    await barSays('I know of no risks');
  });

  await t.test('two agents race for one batch, and the reviewer cancels it', async () => {
    await page.locator('#send[data-count="1"]').click();
    await barSays('Waiting for the agent');
    const pulls = await Promise.all([ws.run(['pull']), ws.run(['pull'])]);
    assert.deepEqual(pulls.map(({ code }) => code).sort(), [0, 1]);
    await barSays('Agent working');
    await page.getByRole('button', { name: 'Cancel run' }).click();
    await barSays('cancelled');
    await refused(/cancelled/, 'progress', '06');
  });

  await t.test('End review releases the agent and stops the server', async () => {
    const waiter = ws.spawn(BINARY, ['wait']);
    await page.getByRole('button', { name: 'More' }).click();
    await page.getByRole('button', { name: 'End review' }).click();
    assert.equal((await waiter.exited).code, 2);
    const { code, stdout } = await server.exited;
    assert.equal(code, 0);
    assert.match(stdout, /3 rounds, 3 comments, 2 edits landed, 0 deferred, 1 file\.[\s\S]*plan\.md:9:1: List them/);
  });
});

test('a waiter is released when the only server is killed', async (t) => {
  const ws = createWorkspace(t, { 'plan.md': PLAN });
  const server = await ws.open('plan.md');
  const waiter = ws.spawn(BINARY, ['wait']);
  await server.stop('SIGKILL');
  assert.equal((await waiter.exited).code, 2);
});
