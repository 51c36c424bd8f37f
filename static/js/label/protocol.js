// A review is a list of labels, in the shape that the REST API takes. The page repeats those rules of
// annotation/core/protocol.py that it needs in order to move on without asking the server.

export const RATINGS = { positive: 1, neutral: 0, negative: -1 };

export const ratingName = (rating) => Object.keys(RATINGS).find((name) => RATINGS[name] === rating);

export const isNegative = (label) => label?.rating === RATINGS.negative;

export const isUnrated = (label) => label.rating === null && !label.written;

/** Candidates go by letter, so that they are not taken for steps. */
export const letterOf = (index) => String.fromCharCode(65 + index);

/** A label with another rating. Only a negative keeps its explanation. */
export const rerated = (label, rating) => ({ ...label, rating, ...(rating === RATINGS.negative ? {} : { error_kind: "", critique: "" }) });

/** The first required part of a negative's explanation that is missing, as `[part, words]`. */
export function unexplained(protocol, label) {
  if (protocol.error_kind === "required" && !label.error_kind) return ["kind", "Name the kind of error in"];
  if (protocol.critique === "required" && !label.critique?.trim()) return ["critique", "Add a critique of"];
  return null;
}
