// Someone who takes a field for open types prose, and prose is full of keys that skip, report and rate.

// Longer than the gap between two letters, even of a slow typist.
const PAUSE_MS = 1500;

export class TypingGuard {
  #suspendedUntil = 0;
  #dismissed = false;

  /** Keys do nothing until the typing pauses. */
  suspend() {
    this.#suspendedUntil = performance.now() + PAUSE_MS;
  }

  /** Esc: the person wants the keys, even beside an empty required field. */
  dismiss() {
    [this.#suspendedUntil, this.#dismissed] = [0, true];
  }

  /** A new rating may open a new field. */
  reset() {
    this.#dismissed = false;
  }

  /** For a character typed outside any field: "suspended", the part whose field it belongs in, or null if it is a key. */
  classify(character, action, review) {
    if (performance.now() < this.#suspendedUntil) {
      this.suspend();
      return "suspended";
    }
    const { error_kind: kind, alternatives } = review.protocol;
    const isNeeded = { "next-kind": kind === "required", alternatives: alternatives === "required" }[action];
    return this.#dismissed || isNeeded || !/\p{L}/u.test(character) ? null : review.emptyRequiredField;
  }
}
