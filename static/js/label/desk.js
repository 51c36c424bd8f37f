// Shows a review on the HTML that the server rendered. It touches only the steps that changed, so long solutions stay quick.
import { typeset } from "../math/typeset.js";
import { firstError, ratingName } from "./protocol.js";

// Steps above the current one that are typeset before the first paint. The rest follow in the background.
const STEPS_AT_ONCE = 8;
const MARGIN = 20;

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

export class Desk {
  #steps;
  #parts = {};
  #drawn = [];
  #untypeset;
  #lastShown = -1;
  #current = null;
  #timer;

  constructor(root) {
    this.root = root;
    this.#steps = [...root.querySelectorAll("[data-step]")];
    this.#untypeset = new Set(this.#steps.keys());
    typeset(this.#find(".problem"));
  }

  /** Remembered, because a search would walk through every typeset step. */
  #find(selector) {
    return (this.#parts[selector] ??= this.root.querySelector(selector));
  }

  /** `locked` is true from Enter until the next solution is here. */
  show(review, { locked }) {
    const { labels, lastShown } = review;
    const current = locked ? null : review.current;
    const ratings = new Map(labels.map((label) => [label.position, label.rating]));
    const near = current ?? lastShown;
    for (let position = Math.max(0, near - STEPS_AT_ONCE); position <= near; position++) this.#typeset(position);

    for (let position = 0; position <= Math.max(lastShown, this.#lastShown); position++) {
      const look = position > lastShown ? "hidden" : (ratingName(ratings.get(position)) ?? "unrated");
      if (look !== this.#drawn[position]) this.#drawStep(position, look);
    }
    this.#lastShown = lastShown;
    this.#steps[this.#current]?.removeAttribute("aria-current");
    this.#steps[current]?.setAttribute("aria-current", "step");
    this.#current = current;
    this.#markRunsBehind(near);

    this.#drawEnding(review, locked);
    this.#drawDock(review, locked);
    this.#typesetInBackground();
  }

  /** Gives the current step the focus, which makes a screen reader read it, and brings it clear of the bars. */
  focus() {
    const target = this.#steps[this.#current] ?? this.#find(".ending");
    target.focus({ preventScroll: true });
    const problem = this.#find(".problem");
    const top = (getComputedStyle(problem).position === "sticky" ? problem.offsetHeight : 0) + MARGIN;
    const bottom = this.#find(".dock").getBoundingClientRect().top - MARGIN;
    const box = target.getBoundingClientRect();
    // The start of a step that does not fit matters more than its end.
    const distance = Math.min(box.top - top, Math.max(0, box.bottom - bottom));
    if (distance) scrollBy(0, distance);
  }

  #drawStep(position, look) {
    const step = this.#steps[position];
    const badge = step.lastElementChild;
    this.#drawn[position] = look;
    step.hidden = look === "hidden";
    badge.hidden = look === "hidden" || look === "unrated";
    if (badge.hidden) {
      delete step.dataset.rating;
    } else {
      step.dataset.rating = look;
      badge.className = `badge ${look}`;
      badge.textContent = capitalised(look);
    }
  }

  #markRunsBehind(near) {
    const nearby = this.#steps[Math.max(0, near - STEPS_AT_ONCE)]?.parentElement;
    let behind = true;
    for (const run of this.#find(".steps").children) {
      behind &&= run !== nearby;
      run.classList.toggle("behind", behind);
    }
  }

  #drawEnding({ labels, frontier }, locked) {
    const ending = this.#find(".ending");
    const error = firstError(labels);
    const finding = error === null ? "No error found." : `The first error is in step ${error + 1}.`;
    ending.hidden = frontier !== null && !locked;
    ending.textContent = `${finding} ${locked ? "Submitting…" : "Submit to go on to the next solution."}`;
  }

  #drawDock({ work, labels, current, frontier, canUndo }, locked) {
    const rated = (labels.at(-1)?.position ?? -1) + 1;
    this.#find(".place").textContent = current === null ? `${rated} of ${work.stepCount} rated` : `Step ${current + 1} of ${work.stepCount}`;
    this.#find("progress").value = rated;
    for (const button of this.#find(".dock").querySelectorAll(".rate")) button.disabled = locked || current === null;
    this.#find('[data-action="undo"]').disabled = locked || !canUndo;
    const submit = this.#find('[data-action="submit"]');
    submit.disabled = locked || frontier !== null;
    submit.classList.toggle("primary", frontier === null);
  }

  #typeset(position) {
    if (this.#untypeset.delete(position)) typeset(this.#steps[position]);
  }

  /** A step at a time, so that no key waits: the next few first, then those above. */
  #typesetInBackground() {
    clearTimeout(this.#timer);
    const ahead = [1, 2, 3].map((by) => this.#lastShown + by).find((position) => this.#untypeset.has(position));
    const position = ahead ?? [...this.#untypeset].findLast((earlier) => earlier <= this.#lastShown);
    if (position === undefined || !this.root.isConnected) return;
    this.#timer = setTimeout(() => {
      this.#typeset(position);
      this.#typesetInBackground();
    }, 20);
  }
}
