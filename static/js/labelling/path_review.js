// A review in the candidates mode: at each step all candidates are rated, and the path goes on from one of them or
// from a written step.
import { placeOf } from "./kept_texts.js";
import { isBlank, isNegative, isUnchanged, isUnrated, letterOf, missingExplanation, RATINGS, rerated, unratedLabel } from "./protocol.js";
import { Review } from "./review.js";

const FINAL = /\\boxed|# Answer|####|answer is/i;

/** @param {Label} label */
const isOnPath = (label) => label.chosen || label.written;
/** @param {Label} label */
const isPositive = (label) => label.rating === RATINGS.positive;
/** @param {Label} label */
const isNeutral = (label) => label.rating === RATINGS.neutral;

export class PathReview extends Review {
  /** @type {number | null} */
  #picked = null;
  /** @type {number | null} */
  #justRated = null;
  /** A written step is saved as it is typed, so it is done only once the person goes on from it. @type {string | null} */
  #continuedFrom = null;
  /** What stays after the written step that is being edited, even if its field is empty for a moment. @type {Label[]} */
  #following = [];

  /** @param {Work} work @param {Label[]} labels @param {ReviewContext} context */
  constructor(work, labels, context) {
    super(work, labels, context);
    if (this.work.revising) this.#continuedFrom = this.labels.at(-1)?.text;
    this.resume();
  }

  get stepLabels() {
    return this.labels.filter(isOnPath);
  }

  get frontier() {
    const followed = this.at(this.lastPosition).find(isOnPath);
    const open = this.labels.length && (!followed || (followed.written && followed.text !== this.#continuedFrom));
    return this.lastPosition + (open ? 0 : 1);
  }

  get lastShown() {
    return Math.max(this.frontier, this.current);
  }

  get atEnd() {
    return this.current === this.lastShown && !this.#choices?.length;
  }

  /** @param {number} position */
  #pathTo(position) {
    return this.stepLabels.slice(0, position).map(({ text }) => text);
  }

  get #choices() {
    return this.#choicesAt(this.current);
  }

  /** Undefined while they are being fetched. @param {number} position @returns {Label[] | undefined} */
  #choicesAt(position) {
    const stored = this.at(position);
    if (stored.length) return stored.filter(({ written }) => !written);
    return this.cache.get({ path: this.#pathTo(position) })?.map((text, candidate) => unratedLabel(candidate, text));
  }

  get #written() {
    return this.at(this.current).find(({ written }) => written);
  }

  /** The picked one, or else the next to rate, or else the best to go on from. */
  get candidate() {
    const choices = this.#choices ?? [];
    const best = [isUnrated, isOnPath, isPositive, isNeutral].map((test) => choices.find(test)).find(Boolean);
    return this.#picked ?? (this.#written ? null : (best?.candidate ?? null));
  }

  get panel() {
    const choices = this.#choices;
    const subject = [this.candidate, this.#justRated].map((candidate) => choices?.[candidate]).find(isNegative) ?? null;
    const canWrite = this.canWriteAt(this.current);
    return { position: this.current, choices: choices ?? [], subject, canWrite, written: this.#written?.text ?? "" };
  }

  /** @param {number} position */
  canWriteAt(position) {
    const choices = position <= this.lastShown && this.#choicesAt(position);
    return Boolean(choices) && !choices.some((label) => isUnrated(label) || isPositive(label));
  }

  get missingPart() {
    const { subject } = this.panel;
    return subject ? missingExplanation(this.protocol, subject)?.[0] : undefined;
  }

  /** This step's candidates, and those after each one that the path can go on from. */
  get wanted() {
    const path = this.#pathTo(this.current);
    const continuations = [...(this.#choices ?? []), this.#written].filter((label) => label && !isNegative(label));
    return [{ path }, ...continuations.map(({ text }) => ({ path: [...path, text] }))];
  }

  /** @returns {NextAction} */
  get actionForLabels() {
    const choices = this.#choices;
    if (!this.at(this.current).length) {
      // An earlier step may have been changed since the path went on from it.
      const fault = this.#unexplainedNegative ?? this.#unchangedStep;
      if (fault) return fault;
      const none = choices?.length === 0;
      if (!this.current) return { action: null, message: none ? "There are no candidates. Write the first one." : "Rate each candidate." };
      // Enter also goes on from a candidate, so one too many must not pass half a solution as whole.
      const confirmation = none && FINAL.test(this.labels.findLast(isOnPath).text) ? null : "The solution may go on. Submit once more if it is complete.";
      if (none) return { action: "submit", message: "There are no more candidates. Write the next one, or submit if the solution is complete.", confirmation };
      return { action: "submit", message: choices ? "Rate each candidate, or submit if the solution is complete." : "Fetching the next candidates…", confirmation };
    }
    if (choices.some(isUnrated)) return { action: null, message: "Rate each candidate." };
    const unexplained = this.#unexplainedNegative;
    if (unexplained) return unexplained;
    const selected = choices[this.candidate];
    if (selected && !isNegative(selected)) return { action: "advance", message: `Go on from candidate ${letterOf(selected.candidate)}, or pick another good one.` };
    const unchanged = this.#unchangedStep;
    if (unchanged) return unchanged;
    if (this.#written) return { action: "advance", message: "Go on from your step when it is ready." };
    if (choices.some(isOnPath)) return { action: "advance", message: "Go on from the candidate that you chose." };
    if (!choices.every(isNegative)) return { action: null, message: "Pick a positive or neutral candidate to go on from." };
    return { action: "submit", message: "All are negative. Write a better step, or submit to end here.", confirmation: "Submit once more to end the solution at this error." };
  }

  /** @returns {NextAction | undefined} */
  get #unexplainedNegative() {
    for (const label of this.labels.filter((other) => isNegative(other) && other.position <= this.current)) {
      const [part, message] = missingExplanation(this.protocol, label) ?? [];
      const step = label.position === this.current ? "" : ` of step ${label.position + 1}`;
      if (part) return { action: null, message: `${message} candidate ${letterOf(label.candidate)}${step}.`, missing: { ...label, part } };
    }
    return undefined;
  }

  /** @returns {NextAction | undefined} */
  get #unchangedStep() {
    const written = this.labels.filter((label) => label.written && label.position <= this.current);
    const copy = written.find((label) => isUnchanged(label, this.at(label.position).filter(isNegative).map(({ text }) => text)));
    if (!copy) return undefined;
    const { position } = copy;
    return { action: null, message: `Your step ${position + 1} is a negative candidate unchanged. Correct it.`, missing: { position, part: "write" } };
  }

  /** @param {number} position @param {number | null} candidate */
  select(position, candidate = null) {
    this.current = position;
    this.pendingUnsure = false;
    this.#picked = candidate;
    this.#justRated = null;
  }

  resume() {
    this.select(this.frontier);
  }

  /** Moves through the candidates, and past them to the step before or after. @param {number} by */
  move(by) {
    const count = this.#choices?.length ?? 0;
    const candidate = (this.candidate ?? count) + by;
    if (candidate >= 0 && candidate < count) this.select(this.current, candidate);
    else if (this.current + by >= 0 && this.current + by <= this.frontier) this.select(this.current + by);
  }

  get canRate() {
    return this.candidate !== null;
  }

  /** @param {number} rating */
  rate(rating) {
    const { current: position, candidate, isUnsure: unsure } = this;
    const before = this.#choices[candidate];
    const rated = { ...rerated(before, rating), position, unsure, chosen: Boolean(before.chosen) && rating !== RATINGS.negative };
    const choices = this.#choices.with(candidate, isNegative(rated) && !isNegative(before) ? this.withKeptCritique(rated) : rated);
    // A lone positive leaves nothing to choose.
    const lone = choices.length === 1 && rating === RATINGS.positive;
    const written = this.#written && !choices.some(isPositive) ? [this.#written] : [];
    const candidates = lone ? [{ ...choices[0], chosen: true }] : [...choices, ...written];
    const followed = (/** @type {Label[]} */ labels) => labels.find(isOnPath)?.text;
    this.change(position, candidates, followed(candidates) === followed(this.at(position)) ? {} : { following: [] });
    if (lone) return this.resume();
    this.select(position);
    this.#justRated = candidate;
  }

  /** @param {string} text */
  write(text) {
    if (!this.isTypingIn(placeOf({ position: this.current }, "write"))) this.#following = this.#written ? this.#writtenNext : [];
    super.write(text, { following: isBlank(text) ? [] : this.#following });
    this.#picked = null;
  }

  /** The written steps that follow this one in a row. Later candidates belong to its earlier wording. */
  get #writtenNext() {
    const later = this.after(this.current);
    const end = later.find(({ chosen }) => chosen)?.position ?? Infinity;
    return later.filter(({ written, position }) => written && position < end).map((label) => ({ ...label, candidate: 0 }));
  }

  advance() {
    const selected = this.#choices[this.candidate];
    if (!selected || isNegative(selected)) {
      if (this.current === this.lastPosition) this.#continuedFrom = this.#written?.text;
    } else if (!selected.chosen) {
      const candidates = this.#choices.map((label) => ({ ...label, chosen: label === selected }));
      this.change(this.current, candidates, { following: [] });
    }
    this.resume();
  }
}
