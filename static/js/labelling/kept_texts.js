// Typed text leaves a review only by being deleted in its own field. Whatever else takes it off (another rating, Undo,
// another tab, the server) is noticed here, by comparing the labels with those last seen, and the text is set aside.
import { randomId } from "./server.js";

/** A text's place is its `position`, its `part` ("critique" or "write") and, for a candidate's critique, `about`. */
export const placeOf = (label, part) => ({ position: label.position, part, about: (part === "critique" && label.text) || null });

const samePlace = (one, other) => ["position", "part", "about"].every((name) => one[name] === other[name]);
const isAmong = (texts, one) => texts.some((other) => samePlace(one, other) && other.text.includes(one.text.trim()));

function textsOf(labels) {
  return labels.flatMap((label) => [
    ...(label.critique?.trim() ? [{ ...placeOf(label, "critique"), text: label.critique }] : []),
    ...(label.written ? [{ ...placeOf(label, "write"), text: label.text }] : []),
  ]);
}

export class KeptTexts {
  #store;
  #assignment;
  #seen;

  constructor(store, assignment) {
    this.#store = store;
    this.#assignment = assignment;
    this.#seen = store.notes(assignment).seen ?? [];
  }

  /** Oldest first. Read each time, since another tab may add to them. */
  get aside() {
    return this.#store.notes(this.#assignment).aside ?? [];
  }

  /** Returns whether it set anything aside. `typedIn` is the place of the field that made this change, if one did. */
  track(labels, typedIn = null) {
    const now = textsOf(labels);
    const aside = this.aside.filter((one) => !one.text.trim() || !isAmong(now, one));
    const lost = this.#seen.filter((one) => !(typedIn && samePlace(one, typedIn)) && !isAmong([...now, ...aside], one));
    if (now.length || this.#seen.length) this.#keep([...aside, ...lost.map((one) => ({ ...one, id: randomId() }))], { seen: now });
    this.#seen = now;
    return lost.length > 0;
  }

  /** The server keeps what was submitted. */
  submitted() {
    this.#seen = [];
    this.#keep(this.aside, { seen: [] });
  }

  /** The latest text that was set aside at a place. */
  at(place) {
    return this.aside.findLast((one) => samePlace(one, place) && one.text.trim())?.text;
  }

  /** Starts an empty text for a place that has no field yet, and returns its id. */
  start(place) {
    const id = randomId();
    this.#keep([...this.aside, { ...place, text: "", id }]);
    return id;
  }

  rewrite(id, text) {
    this.#keep(this.aside.map((one) => (one.id === id ? { ...one, text } : one)));
  }

  discard(id) {
    this.#keep(this.aside.filter((one) => one.id !== id));
  }

  #keep(aside, more) {
    this.#store.keepNotes(this.#assignment, { aside, ...more });
  }
}
