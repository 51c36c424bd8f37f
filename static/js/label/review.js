// One person's pass over one solution: its labels, the step in hand and the way back.
import { startClock, timesOf, turnTo } from "./clock.js";
import { nextPosition, withLabel } from "./protocol.js";

export class Review {
  #earlier = [];

  constructor(work, labels) {
    this.work = work;
    this.labels = labels;
    startClock(work.id, labels);
    this.resume();
  }

  /** The first step without a rating, or null once the review can be submitted. */
  get frontier() {
    return nextPosition(this.work, this.labels);
  }

  /** The last step that may be shown. */
  get lastShown() {
    return this.frontier ?? this.labels.at(-1)?.position ?? -1;
  }

  get canUndo() {
    return this.#earlier.length > 0 || this.labels.length > 0;
  }

  select(position) {
    this.current = position;
    turnTo(position);
  }

  resume() {
    this.select(this.frontier);
  }

  /** One step up (-1) or down (1). Below the last step lies the end of a finished review. */
  move(by) {
    const position = Math.max(0, (this.current ?? this.lastShown + 1) + by);
    if (position > this.lastShown) this.resume();
    else this.select(position);
  }

  rate(rating) {
    const position = this.current;
    const before = this.labels.find((label) => label.position === position);
    this.#earlier.push(this.labels);
    this.labels = withLabel(this.work, this.labels, { ...before, position, rating, ...timesOf(position) });
    this.resume();
  }

  undo() {
    // Changes made before a reload are not remembered, so those are undone from the last step back.
    this.labels = this.#earlier.pop() ?? this.labels.slice(0, -1);
    this.resume();
  }
}
