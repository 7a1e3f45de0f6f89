// The shapes that the server sends. They are private to the page, and written by the Go files named beside them.

/** @import { Fraction, Locator, MarkType, Seen, Spot } from './picker/protocol.js' */

/** @typedef {{ name: string, email: string, kind: 'human' | 'agent' }} Author */
/** @typedef {{ label: string, email: string }} Person */
/** @typedef {'exact' | 'changed' | 'ambiguous' | 'detached'} AnchorState */

/**
 * threads.go. Fields named `html` are sanitised.
 * @typedef {object} Thread
 * @property {string} id
 * @property {MarkType} type
 * @property {Author} author
 * @property {string} created
 * @property {string} comment
 * @property {string} html
 * @property {string} quote
 * @property {string} [origin] Its address on a pull request.
 * @property {boolean} [whole] It is on the file as a whole, so it has no spot.
 * @property {boolean} [old] It is on the old side of a change.
 * @property {string} before
 * @property {string} after
 * @property {{ replaces: string, source: string, author: Author }} [proposal]
 * @property {{ replaces: string, source: string }} [markup] A suggestion that was written as source.
 * @property {boolean} [verbatim] It is on code, whose white space counts.
 * @property {[string, string]} [between] The words on either side of an insertion.
 * @property {number} [places] How many other places it changes too.
 * @property {string} wording Names all that it asks for, for Accept to repeat.
 * @property {boolean} hasEdit One that is still to be made.
 * @property {boolean} accepted Its edit was made, and can be undone.
 * @property {boolean} applied In an editor's buffer, and not saved yet.
 * @property {'agent' | 'human'} for
 * @property {boolean} resolved
 * @property {Author} [resolvedBy]
 * @property {string} [resolvedAt]
 * @property {Person[]} [mentions]
 * @property {{ author: Author, created: string, comment: string, html: string }[]} [replies]
 * @property {Locator} [locator]
 * @property {Fraction} [at]
 * @property {AppThread} [app]
 */

/**
 * surface_app.go: what a thread on a running app has besides.
 * @typedef {object} AppThread
 * @property {string} target
 * @property {string} route
 * @property {string} [address] `path:line` as it is now.
 * @property {string} [kind] How the address was found.
 */

/**
 * threads.go: where a thread is in the current revision.
 * @typedef {object} Place
 * @property {string} id
 * @property {AnchorState} state
 * @property {number} line
 * @property {Spot} [spot] Only where it is certain.
 * @property {number} [near] Otherwise the element nearest to where it was.
 * @property {number[]} [candidates] Lines.
 * @property {string} [refusal] Why its edit cannot be applied, as far as that is known without a trial.
 * @property {boolean} [redrawn] The source of its picture has changed, so the thread's `at` no longer holds.
 * @property {string} [node] Then, the label of the diagram's part that it is on, if that is still there.
 */

/**
 * sent_threads.go: `places` replaces all but the first `keepFirst` and the last `keepLast` of those that the page has.
 * @typedef {{ revision: string, changed: Thread[], places: Place[], keepFirst: number, keepLast: number }} ThreadsChange
 */

/**
 * where.go: a draft's target. It starts as the picker's spot, and gains an anchor that follows it through edits.
 * @typedef {object} Where
 * @property {string} revision
 * @property {Spot} [spot]
 * @property {unknown} [anchor]
 * @property {AnchorState} [state]
 * @property {number} [line]
 * @property {string} [wording] What it reads now, as a suggestion starts from it.
 * @property {string} [markup] And its source.
 * @property {boolean} [tooLong] In place of both: no suggestion could hold it.
 * @property {boolean} [altered] A script has changed the text, so the spot is the whole element.
 * @property {boolean} [old] It is on the old side of a change, which takes only a comment.
 * @property {boolean} [inSource] The page shows a document's source, so a suggestion is written in that.
 * @property {{ seen: Seen, located?: boolean, element?: Address, text?: Address }} [app] In a running app.
 */

/** @typedef {{ address: string, kind: string }} Address */

/**
 * suggest.go: what a form asks for.
 * @typedef {object} Suggestion
 * @property {MarkType} type
 * @property {string} after
 * @property {boolean} [source] `after` is source.
 * @property {boolean} [spaced] It is an insertion, to be set apart from the words around it.
 * @property {Match[]} [places] The other places that it changes.
 */

/**
 * matches.go: another place with the same words.
 * @typedef {{ file: string, revision: string, start: number, end: number, line: number, before: string, text: string,
 *   after: string, ticked?: boolean }} Match
 */

/**
 * suggest.go: what accepting a suggestion would do.
 * @typedef {object} Trial
 * @property {string} [refusal]
 * @property {string[]} warnings
 * @property {{ file: string, line: number, before: string, after: string }[]} sites Source lines.
 * @property {{ file: string, line: number, text: string, mended: boolean }[]} links To the headings that it changes.
 * @property {string} elsewhere Names those links, for Accept to repeat.
 * @property {string} html The edited blocks, sanitised.
 * @property {string} asWording The suggestion in each of its two forms.
 * @property {string} asSource
 */

/**
 * status.go
 * @typedef {object} Status
 * @property {boolean} ended
 * @property {number} unsent
 * @property {Run[]} open The leased run, then those that wait.
 * @property {Run} [last]
 * @property {Run} [failed] A run that failed, while what it left undone has not been sent again.
 * @property {number} rounds How many closed runs touched this document.
 * @property {string} since The round that the last review led to, or "".
 * @property {string} change The query of the change under review, or "".
 * @property {Ask[]} asks The agents that wait for a verdict.
 */
/** @typedef {{ file: string, thread: string, state: 'sent' | 'seen' | 'deferred' }} Progress */
/** @typedef {{ id: string, file: string, change: string, here: boolean, agent: string, asksAgain: boolean }} Ask */
/**
 * @typedef {{ id: string, state: string, reason: string, line: string, approved: boolean, asked: boolean, answer: string,
 *   counts: Record<string, number | undefined> }} Run
 */

/** @typedef {{ file: string, opens: boolean, thread: Thread, place: Place }} Listed surface_index.go: a thread away from its document. */

/**
 * session.go
 * @typedef {object} Welcome
 * @property {Author} user
 * @property {string} address By which the user is mentioned.
 * @property {boolean} guest
 * @property {boolean} editor
 * @property {'agent' | 'human'} audience Of a new comment.
 * @property {number} [pullRequest]
 * @property {string} workspace
 * @property {Record<string, boolean>} libraries
 * @property {{ file: string, port: number, pagePort: number, path: string, sandboxedPath: string }} [frame]
 * @property {{ target: string, route: string, port: number, pagePort: number, entry?: string }} [app]
 */

/**
 * surface_change.go
 * @typedef {object} Change
 * @property {string} base Its name.
 * @property {string} commit
 * @property {ChangedFile[]} files
 * @property {Request[]} idle The marks of a round that were reported as applied, with no edit to show for it.
 */
/**
 * @typedef {{ file: string, status: 'added' | 'modified' | 'deleted' | 'renamed', added: number, removed: number,
 *   version: string, opaque?: string, generated?: boolean }} ChangedFile `version` names both of its texts.
 */

/** @typedef {{ file: string, id: string, ref: string, comment: string }} Request reasons.go: a thread behind an edit. */
/** @typedef {{ element: number, cause: 'asked' | 'accepted' | 'later' | 'unasked', requests: Request[] }} Reason */

/**
 * Without `html`, a chunk is reused from those that the patch removes. With `amends`, it is the one that stood in its place,
 * and `html` takes the place of what `parent` has between its children `after` and `before` (-1 for either end).
 * Numbers from `next` on grow by as much as `count` does.
 * @typedef {{ key: string, count: number, html?: string, amends?: Amendment }} Chunk
 * @typedef {{ parent: number, after: number, before: number, next: number }} Amendment
 */

/**
 * patch.go: replaces `remove` chunks from `start` on.
 * @typedef {object} Patch
 * @property {string} revision
 * @property {number} start
 * @property {number} remove
 * @property {Chunk[]} chunks
 * @property {boolean} more The rest of this revision follows.
 */

/**
 * @typedef {{ type: 'welcome' } & Welcome
 *   | { type: 'patch' } & Patch
 *   | { type: 'threads', unsaved: boolean, warnings: string[] } & ThreadsChange
 *   | { type: 'status' } & Status
 *   | { type: 'progress', threads: Progress[] }
 *   | { type: 'change' } & Change
 *   | { type: 'reasons', revision: string, message: string, reasons: Reason[] }
 *   | { type: 'documents', files: string[] }
 *   | { type: 'counts', counts: Record<string, { open: number, resolved: number }> }
 *   | { type: 'listing', files: Record<string, Listed[] | null> }
 *   | { type: 'focus', file: string, element?: number, thread?: string }
 *   | { type: 'problem', text: string }
 *   | { type: 'sharing', shared: boolean, private: number }
 *   | { type: 'renamed', file: string }
 *   | { type: 'wanted', files: string[] }
 *   | { type: 'assets', files: string[] }} Push
 */

export {};
