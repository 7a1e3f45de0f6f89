// Talking to the server: requests go by HTTP, and changes come back on a WebSocket that reconnects by itself.

import { changeFor, file, fromFragment } from './address.js';
import { Bus } from './bus.js';
import { device } from './memory.js';
import { notice, toast } from './notices.js';
import { state } from './store.js';
import { messageOf, sentence } from './words.js';

/** @import { Push } from './wire.js' */

// The close code with which the server refuses a page for good.
const REFUSED = 4403;
const RETRY_MS = { first: 150, longest: 2000 };

/** @type {Bus<Push>} */
export const pushes = new Bus();

/** Who a guest is. The secret tells the server that this is the same browser, whatever its name. */
export const identity = {
  name: device.recall('name') ?? '',
  secret: device.recall('secret') ?? crypto.getRandomValues(new Uint32Array(4)).join('-'),
};
device.keep('secret', identity.secret);

const unreachable = () => new Error('Sidenote cannot be reached');

/** @param {Response} reply */
const answerOf = (reply) => reply.json().catch(() => Promise.reject(unreachable()));

/**
 * Like `request`, but it settles as soon as the server has said that it succeeded. Reading the answer can take the
 * browser a frame longer.
 * @param {string} name
 * @param {object} body
 */
export async function post(name, body) {
  const reply = await fetch(`api/${name}?${new URLSearchParams({ file })}&${changeFor(file)}`, {
    method: 'POST',
    headers: {
      'Sidenote-Token': fromFragment('token'),
      'Sidenote-Name': encodeURIComponent(identity.name),
      'Sidenote-Device': identity.secret,
    },
    body: JSON.stringify(body),
  }).catch(() => undefined);
  if (!reply) throw unreachable();
  if (!reply.ok) throw new Error((await answerOf(reply)).error);
  return reply;
}

/**
 * Makes a request about the page's document, and gives the answer. It fails with a message that is fit to show.
 * @param {string} name
 * @param {object} [body]
 */
export const request = (name, body = {}) => post(name, body).then(answerOf);

/**
 * Like `request`, but a failure is shown to the reviewer and gives nothing.
 * @param {string} name
 * @param {object} [body]
 */
export function attempt(name, body) {
  return request(name, body).catch((error) => toast(messageOf(error)));
}

pushes.on('welcome', () => {
  notice('connection', '');
  notice('handed', '');
});

/** @param {() => string[]} have The keys of the chunks that the page holds. */
export function connect(have, delay = RETRY_MS.first) {
  const url = new URL(`live?${changeFor(file)}`, location.href);
  url.protocol = url.protocol.replace('http', 'ws');
  const socket = new WebSocket(url);
  let wait = delay;
  socket.addEventListener('open', () => {
    socket.send(JSON.stringify({ token: fromFragment('token'), file, have: have() }));
  });
  socket.addEventListener('message', (event) => {
    wait = RETRY_MS.first;
    // A list is what must be drawn in one frame.
    for (const push of [JSON.parse(event.data)].flat()) pushes.emit(push);
  });
  socket.addEventListener('close', ({ code, reason }) => {
    if (code === REFUSED) return notice('connection', sentence(reason));
    const { ended, open, last, asks } = state.status;
    // An ask's own server stops once it has the verdict, and the next ask starts another at the same address.
    if ((open[0] ?? last)?.asked && !asks.length)
      notice('handed', 'The agent has your answer. If it asks again, this tab will show it.');
    else if (!ended) notice('connection', 'Disconnected from Sidenote. Your drafts are kept. Reconnecting…');
    setTimeout(() => connect(have, Math.min(wait * 2, RETRY_MS.longest)), wait);
  });
}
