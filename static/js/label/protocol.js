// The rules of annotation/core/protocol.py that the page needs in order to move on without asking the server.
// A review is a list of labels, in the shape that the REST API takes.

export const RATINGS = { positive: 1, neutral: 0, negative: -1 };

export const ratingName = (rating) => Object.keys(RATINGS).find((name) => RATINGS[name] === rating);

export const firstError = (labels) => labels.find((label) => label.rating === RATINGS.negative)?.position ?? null;

const stopsAt = (protocol, labels) => (protocol.mode === "first_error" ? firstError(labels) : null);

/** The step whose turn it is, or null once the review can be submitted. */
export function nextPosition({ protocol, stepCount }, labels) {
  const next = (labels.at(-1)?.position ?? -1) + 1;
  return next < stepCount && stopsAt(protocol, labels) === null ? next : null;
}

/** The labels after one step is rated, or rated anew. A new first error drops what was rated after it. */
export function withLabel({ protocol }, labels, label) {
  const before = labels.filter(({ position }) => position < label.position);
  const after = labels.filter(({ position }) => position > label.position);
  return stopsAt(protocol, [label]) === null ? [...before, label, ...after] : [...before, label];
}
