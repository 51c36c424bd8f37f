// A person who thinks that a field has the focus types text, and its letters must not act as shortcuts.

// Longer than the gap between two letters, even of a slow typist.
const PAUSE_MS = 1500;

export class TypingGuard {
  #suspendedUntil = 0;
  #dismissed = false;

  /** Keys do nothing until the typing pauses. */
  suspend() {
    this.#suspendedUntil = performance.now() + PAUSE_MS;
  }

  /** After Esc the person wants the keys, even beside an empty required field. */
  dismiss() {
    [this.#suspendedUntil, this.#dismissed] = [0, true];
  }

  /** A new rating may open a new field. */
  reset() {
    this.#dismissed = false;
  }

  /**
   * For a character typed outside any field: "suspended", the part whose field it belongs in, or null if it is a key.
   * @param {string} character @param {string} action @param {Review} review
   */
  classify(character, action, review) {
    if (performance.now() < this.#suspendedUntil) {
      this.suspend();
      return "suspended";
    }
    const { error_kind: kind, alternatives } = review.protocol;
    const isNeeded = (action === "next-kind" && kind === "required") || (action === "alternatives" && alternatives === "required");
    return this.#dismissed || isNeeded || !/\p{L}/u.test(character) ? null : review.emptyRequiredField;
  }
}
