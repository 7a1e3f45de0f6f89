import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSamePage, isSameRoute } from '../web/picker/app/route.js';
import { isGenerated } from '../web/picker/app/selectors.js';

test('a trailing slash makes no other route, and a query no other page', () => {
  for (const [a, b, page, route] of [
    ['/shop', '/shop/', true, true],
    ['/', '/index.html', true, true],
    ['/shop?a=1&b=2', '/shop/?b=2&a=1', true, true],
    ['/shop', '/shop?page=1', true, false],
    ['/#/cart', '/#/cart/?step=2', true, false],
    ['/', '/#/', true, true],
    ['/#/cart', '/#/shop', false, false],
    ['/shop', '/shop/1', false, false],
    ['/', '', false, false],
  ]) {
    assert.deepEqual([isSamePage(a, b), isSameRoute(a, b)], [page, route], `${a} and ${b}`);
  }
});

test('ids that a library counts out are not trusted', () => {
  const generated = ['radix-_r_d_', '_r_a_', '_R_1kq_-label', ':r1:', '«rb»', 'mantine-kqzjwxa', 'recharts1-clip'];
  assert.deepEqual([...generated, 'root', 'main_row_', 'step2', 'material'].filter(isGenerated), generated);
});
