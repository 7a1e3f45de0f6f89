// What the page and the picker say to each other.
//
// The picker lives beside the reviewed content: in the page itself for Markdown, in the frame for an HTML file or an
// app. The messages are the same in both cases; across the frame they travel by postMessage, as { sidenote: message }.
//
// A frame runs someone's program, which can read every ToPicker message and forge every FromPicker one. So nothing sent
// to a frame holds the token, a thread's id or anything a reviewer wrote, and nothing received does more than propose a
// target or move the view.

/**
 * A position in the text of a source element.
 * @typedef {object} Point
 * @property {number} element The element's number in its revision.
 * @property {number} offset UTF-16 units into its textContent.
 * @property {number} [check] A checksum of that textContent, where a script could have changed it.
 */

/** @typedef {{ from: Point, to: Point, whole?: boolean }} Spot A stretch of text, or with `whole` the element `from`. */

/**
 * Finds an element that has no source.
 * @typedef {object} Locator
 * @property {string} selector
 * @property {string} element
 * @property {string} text
 * @property {string} [context] The text of its row, or the name of the control that it is part of.
 * @property {string} [route] Only in a running app.
 * @property {unknown} [evidence] See app/evidence.js.
 * @property {boolean} [edited] Its source has changed, so its text may have.
 */

/**
 * Where an app's element, or a component around it, says it was written. See internal/address.
 * @typedef {{ kind: string, file?: string, script?: string, line?: number, column?: number, tag: string,
 *   class?: string, text?: string, component?: boolean, computed?: boolean }} Clue
 */

/**
 * Where an element stands in a page's text. internal/address/site.go describes the fields.
 * @typedef {{ route: string, tag: string, text: string, lead: string, heading: string, near: string[],
 *   twinsBefore: number, twinsAfter: number }} Prose
 */

/** @typedef {{ text: string, phrase?: string, clues: Clue[], prose?: Prose }} Seen What an app's source is found by. */

/** @typedef {{ x: number, y: number }} Fraction A place on an element, 0..1 from its top left corner. */

/** @typedef {{ left: number, top: number, width: number, height: number }} Box In the picker's viewport. */

/** @typedef {'comment' | 'text' | 'remove' | 'point'} MarkType */

/**
 * What a target that is seen rather than read looks like. Its surface is the picture that it is part of, else itself.
 * @typedef {object} Look
 * @property {'image' | 'svg' | 'diagram' | 'canvas' | 'video' | 'element' | 'point'} targetKind
 * @property {string} label
 * @property {string} [alt]
 * @property {string} [src]
 * @property {number} [fenceLine] A diagram node's line in its fence, from 1.
 * @property {string} [fence] A diagram's source.
 */

/**
 * A picture of a surface and what is around it. Boxes are in the page's coordinates.
 * @typedef {object} Picture
 * @property {string} svg Holds a copy of the page, in which the surface has the attribute SURFACE_LABEL.
 * @property {ImageBitmap} [pixels] That SVG drawn, where the frame may draw it.
 * @property {string} backdrop The colour behind it.
 * @property {number} scale Pixels per CSS pixel.
 * @property {Box} region What it covers.
 * @property {Box} surface
 * @property {Box} visible The part of the surface that scrolling elements leave in view.
 */

/** @typedef {Picture | { problem: string }} Capture */

/**
 * A target that the reviewer chose.
 * @typedef {object} Pick
 * @property {string} revision The revision that the element numbers belong to.
 * @property {string} name What a person calls it: "Table cell".
 * @property {string} text Its text as shown.
 * @property {boolean} [plain] It is running text, so `text` is also the wording that the server will give for it.
 * @property {boolean} [verbatim] Its white space shows as it is written, as in code.
 * @property {Spot} [spot] Its source; for an element that a script made, its nearest source ancestor.
 * @property {Locator} [locator] How to find it again without source. Only in a frame.
 * @property {Seen} [seen] Only in a running app.
 * @property {boolean} made A script made it.
 * @property {number} [viewport] The frame's width, in CSS pixels.
 * @property {Point} [caret] The gap between words nearest to the click, for "something goes here".
 * @property {Fraction} at Where its surface was clicked.
 * @property {Look} [look] Absent for prose.
 * @property {string} [shot] Names the capture that was begun with the pick.
 * @property {boolean} canWiden
 * @property {boolean} canNarrow
 */

/**
 * Something to draw.
 * @typedef {object} Mark
 * @property {number} key Stands for the thread; DRAFT for the comment being written.
 * @property {MarkType} type
 * @property {Spot} [spot]
 * @property {Locator} [locator] Wins over `spot`.
 * @property {Fraction} [at] Draws a pin there.
 * @property {string} [node] Draws a pin on the one part of a diagram that has this label.
 * @property {string} [after] The suggested wording, drawn as tracked changes. Never sent to a frame.
 */

/**
 * @typedef {{ type: 'marks', marks: Mark[] }
 *   | { type: 'draft', mark: Mark | null }
 *   | { type: 'active', key: number | null }
 *   | { type: 'reveal', key: number }
 *   | { type: 'scroll-to', element: number }
 *   | { type: 'label', element: number, text: string }
 *   | { type: 'capture', shot: string, at: Fraction }
 *   | { type: 'resize', wider: boolean }
 *   | { type: 'key', key: string }
 *   | { type: 'restore', x: number, y: number }
 *   | { type: 'ping' }} ToPicker
 * `marks` replaces all marks but the draft. `reveal` scrolls to a mark and pulses it. `label` answers `hover` with
 * "file:line". `resize` asks for a new pick around or inside the draft's target. `key` is a key pressed outside the
 * frame. `restore` puts a reloaded frame back where it was scrolled to. `capture` asks for a picture of the draft's
 * target, when its pick began none. `ping` asks a frame for a `pong`.
 */

/**
 * @typedef {{ type: 'ready', file: string, revision: string, hash?: string }
 *   | { type: 'pick', pick: Pick, as: MarkType, how: 'pointer' | 'touch' | 'resize' }
 *   | { type: 'hover', element: number }
 *   | { type: 'activate', key: number | null }
 *   | { type: 'draft-box', box: Box | null, block: Box | null, font: string }
 *   | { type: 'captured', shot: string, capture: Capture }
 *   | { type: 'missing', keys: number[], closed: number[] }
 *   | { type: 'key', key: string }
 *   | { type: 'route', route: string, full: string }
 *   | { type: 'down' }
 *   | { type: 'pong' }
 *   | { type: 'scrolled', x: number, y: number }} FromPicker
 * `ready` comes from a frame after each load. `activate` is a click on a mark, or beside all marks. `draft-box` tells
 * where the draft's target and the block around it are. `missing` lists the marks whose locator finds nothing, and as
 * `closed` those of them that are in a closed dialog or menu. `key` is a key pressed in a frame that neither its
 * content nor the picker used. `route` follows an app's address, and `down` comes from the page that stands in for an
 * app that does not answer.
 */

/**
 * How the elements on screen map to the source's.
 * @typedef {object} Source
 * @property {Element} root Only what is inside can be picked.
 * @property {boolean} scripted Scripts may have added elements and changed text.
 * @property {boolean} [app] It is a running app, where every element is seen as much as read.
 * @property {() => string} revision
 * @property {(element: Element) => number | undefined} idOf
 * @property {(id: number) => Element | undefined} elementOf
 * @property {() => (id: number) => boolean} nearTest Gives a test of whether an element is now close enough to the
 *   viewport to be worth measuring.
 * @property {(locator: Locator) => Element | Range | undefined} [locate] An app's own way to find a target again.
 * @property {(locator: Locator) => boolean} [isClosed] Whether an app's element is in a dialog or menu that is not open.
 * @property {(target: Element | Range) => Partial<Pick>} [describe] What an app adds to a pick.
 */

/** The key of the draft's mark. */
export const DRAFT = -1;

export const SURFACE_LABEL = 'data-sidenote-surface';
