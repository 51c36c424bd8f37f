// Leads to the place where a text is typed: its field in the panel, or else the box of kept texts.
import { placeOf } from "./kept.js";
import { tell } from "./status.js";

export class Fields {
  /** `redraw` shows the review as it is now, and leaves the focus alone. */
  constructor({ review, desk, remarks, guard, redraw }) {
    Object.assign(this, { review, desk, remarks, guard, redraw });
  }

  /** What the box of kept texts lists. */
  get entries() {
    const titleOf = ({ part, position }) => `${part === "write" ? "Your text for" : "Critique of"} step ${position + 1}`;
    return [...this.review.kept.aside.map((one) => ({ ...one, title: titleOf(one) })), ...this.remarks.unsent];
  }

  get #byPath() {
    return this.review.protocol.mode === "candidates";
  }

  /** Goes to a part of the panel. Whoever asks for a field is about to type, so the keys must not act if there is none. */
  enter(part) {
    const { review, desk } = this;
    const { panel, protocol, current, lastPosition, candidate } = review;
    const isOff = { write: !this.#byPath && protocol.correction === "off", critique: protocol.critique === "off" }[part];
    if (isOff) {
      this.guard.rest();
      tell(`This project takes no ${part === "write" ? "corrections" : "critiques"}. Keys rest until you stop typing.`);
    } else if (part === "write" ? panel?.canWrite : panel?.subject) {
      desk.panel.enter(part);
      this.redraw();
      desk.reveal(desk.panel.root.querySelector(`[data-part="${part}"]`));
    } else {
      const id = review.kept.start(placeOf({ position: current ?? lastPosition, text: this.#byPath && panel.choices[candidate]?.text }, part));
      this.redraw();
      desk.reveal(desk.keptBox.enter(id));
      tell(`${this.#whenThereIsAField(part)} What you type now is kept for then. Esc goes back.`);
    }
  }

  /** Returns the part of the panel that the text went to, if it did. */
  putBack(id) {
    if (this.remarks.has(id)) return this.remarks.open(id);
    const one = this.review.kept.aside.find((other) => other.id === id);
    if (!one) return;
    return this.review.putBack(one) ? one.part : tell(`Step ${one.position + 1} has no place for it now. ${this.#whenThereIsAField(one.part)}`);
  }

  /** Changes a text in the box, or with null discards it. */
  rewrite(id, text) {
    if (this.remarks.has(id)) this.remarks.rewrite(id, text ?? "");
    else if (text === null) this.review.kept.discard(id);
    else this.review.kept.rewrite(id, text);
  }

  #whenThereIsAField(part) {
    if (part === "critique") return "A critique goes with a negative.";
    return this.#byPath ? "A step is written once all its candidates are rated and none is positive." : "A correction goes with a negative.";
  }
}

// A browser cuts a paste off at the field's limit, and says nothing.
document.addEventListener("input", ({ target: { maxLength, value } }) => {
  if (maxLength > 0 && value.length >= maxLength) tell(`This field is full: it takes ${maxLength.toLocaleString("en")} characters, and any more were left out.`);
});
