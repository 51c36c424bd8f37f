// One person's pass over one solution: its labels, the step in hand and the way back.
//
// StepReview and PathReview add the rules of their modes. Each has `candidate` (the one in hand), `lastShown`,
// `worn`, `wanted` (the offers to fetch), `select`, `resume`, `move`, `rate`, and these two:
//   panel   null, or { position, choices, subject (the negative being explained), canWrite, written }
//   next    what Enter does: { does: "submit" | "go on" | null, words, ask (confirm first), missing (where to go) }
import { startClock, timesOf } from "./clock.js";

export class Review {
  current = null;
  /** Whether the step in hand was marked unsure before it has a rating. */
  unsureAhead = false;
  /** Whether the last change took off the labels after its step. */
  hasDropped = false;

  #earlier = [];
  #later = [];
  #typingIn = null;

  constructor(work, labels, offers) {
    Object.assign(this, { work, labels, offers, protocol: work.protocol });
    startClock(work.id, labels);
  }

  get lastPosition() {
    return this.labels.at(-1)?.position ?? -1;
  }

  get canUndo() {
    return this.#earlier.length > 0 || this.labels.length > 0;
  }

  /** The label that the unsure key is about: the one in hand, or at the end the last step's. */
  get labelInHand() {
    const label = this.at(this.current ?? this.lastPosition)[this.candidate];
    return label && label.rating !== null ? label : null;
  }

  get isUnsure() {
    return Boolean(this.labelInHand?.unsure ?? this.unsureAhead);
  }

  at(position) {
    return this.labels.filter((label) => label.position === position);
  }

  /** Replaces the labels at one position. All that is typed into one field in a row is undone as one change. */
  change(position, candidates, { dropLater = false, field = null } = {}) {
    const typingIn = field && `${position} ${field}`;
    if (!typingIn || typingIn !== this.#typingIn) this.#earlier.push(this.labels);
    this.#typingIn = typingIn;
    this.#later = [];
    this.hasDropped = dropLater;
    this.labels = [
      ...this.labels.filter((label) => label.position < position),
      ...candidates.map((label, candidate) => ({ ...label, position, candidate, ...(candidate ? {} : timesOf(position)) })),
      ...this.labels.filter((label) => label.position > position && !dropLater),
    ];
  }

  amend(label, changes, options) {
    this.change(label.position, this.at(label.position).with(label.candidate, { ...label, ...changes }), options);
  }

  toggleUnsure() {
    if (this.labelInHand) this.amend(this.labelInHand, { unsure: !this.isUnsure });
    else this.unsureAhead = !this.unsureAhead;
  }

  /** Naming the same kind again takes it off. */
  nameKind(kind) {
    const { subject } = this.panel;
    this.amend(subject, { error_kind: subject.error_kind === kind ? "" : kind });
  }

  criticise(critique) {
    const { subject } = this.panel;
    this.amend(subject, { critique }, { field: `critique ${subject.candidate}` });
  }

  write(text, options) {
    const { position } = this.panel;
    const others = this.at(position).filter((label) => !label.written);
    const candidates = text.trim() ? [...others.map((label) => ({ ...label, chosen: false })), { rating: null, written: true, text }] : others;
    this.change(position, candidates, { field: "write", ...options });
  }

  undo() {
    this.#later.push(this.labels);
    // Changes made before a reload are not remembered, so those are undone from the last step back.
    this.#restore(this.#earlier.pop() ?? this.labels.filter(({ position }) => position < this.lastPosition));
  }

  redo() {
    if (!this.#later.length) return;
    this.#earlier.push(this.labels);
    this.#restore(this.#later.pop());
  }

  #restore(labels) {
    this.labels = labels;
    this.#typingIn = null;
    this.hasDropped = false;
    this.resume();
  }
}
