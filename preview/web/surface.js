// The page's end of the line to the picker, wherever that runs. See picker/protocol.js.

import { Bus } from './bus.js';

/** @import { FromPicker, ToPicker } from './picker/protocol.js' */

/** @type {Bus<FromPicker>} */
export const fromPicker = new Bus();

/** Set by the module that shows the content: article.js, html-host.js or app-host.js. */
export const surface = {
  /** @type {(message: ToPicker) => void} */
  tell: () => {},
  /** The revision on show. Element numbers of any other must not be sent. */
  revision: () => '',
  /** Where the picker's viewport starts in the page's. */
  origin: () => ({ left: 0, top: 0 }),
  /** @type {(name: string) => void} Scrolls to the heading or anchor that `#name` means. */
  jump: () => {},
  /** @type {(route: string) => void} Shows a route of a running app. */
  go: () => {},
  /** @type {Record<string, () => unknown>} Keys of its own. */
  keys: {},
};

export const HOW_TO_PICK = matchMedia('(pointer: coarse)').matches ? 'Press and hold' : 'Right-click';
