/**
 * Hands each message to the listeners for its type.
 * @template {{ type: string }} Message
 */
export class Bus {
  /** @type {Map<string, ((message: never) => void)[]>} */
  #listeners = new Map();

  /**
   * @template {Message['type']} Type
   * @param {Type} type
   * @param {(message: Extract<Message, { type: Type }>) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** @param {Message} message */
  emit(message) {
    for (const listener of this.#listeners.get(message.type) ?? []) listener(/** @type {never} */ (message));
  }
}
