// Runs the cases that test_cases.py sends on stdin against the labelling page's rules, and prints the outcomes.
import { readFileSync } from "node:fs";
import { PathReview } from "../../static/js/labelling/path_review.js";
import { StepReview } from "../../static/js/labelling/step_review.js";

function run({ protocol, steps, carried, alternatives, labels, rate }) {
  const work = { protocol, stepCount: steps.length, carried, labels };
  const review = new (protocol.mode === "candidates" ? PathReview : StepReview)(work, labels, {
    cache: { get: ({ position }) => alternatives[position] ?? [] },
    kept: { at: () => undefined },
    sourceOf: (position) => steps[position],
    timesOf: () => ({}),
  });
  for (const { position, candidate = 0, rating } of rate) {
    review.select(position, candidate);
    review.rate(rating);
  }
  review.resume();
  // Enter goes on from a written step without changing a label.
  if (review.nextAction.action === "advance" && review.candidate === null) review.advance();
  const { action, message, missing } = review.nextAction;
  return { labels: review.labels, submits: action === "submit", message, step: missing?.position ?? review.current };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(run)));
