// Someone who takes a field for open types prose, and prose is full of keys that skip, report and rate.

// Longer than the gap between two letters, even of a slow typist.
const PAUSE_MS = 1500;

export class TypingGuard {
  #restsUntil = 0;
  #dismissed = false;

  /** Keys do nothing until the typing pauses. */
  rest() {
    this.#restsUntil = performance.now() + PAUSE_MS;
  }

  /** Esc: the person wants the keys, even beside an empty required field. */
  dismiss() {
    [this.#restsUntil, this.#dismissed] = [0, true];
  }

  /** A new rating may open a new field. */
  arm() {
    this.#dismissed = false;
  }

  /** For a character typed outside any field: "rest", the part whose field it belongs in, or null if it is a key. */
  judge(character, action, review) {
    if (performance.now() < this.#restsUntil) {
      this.rest();
      return "rest";
    }
    const { error_kind: kind, alternatives } = review.protocol;
    const isNeeded = { "next-kind": kind === "required", alternatives: alternatives === "required" }[action];
    return this.#dismissed || isNeeded || !/\p{L}/u.test(character) ? null : review.emptyField;
  }
}
