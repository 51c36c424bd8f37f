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

/** Labels as a text, which is the same whether or not defaults are spelled out. */
export function canonicalJson(labels, without = []) {
  const counts = ([name, value]) => (value || name === "rating") && name !== "carried" && !without.includes(name);
  return JSON.stringify(labels.map((label) => Object.entries(label).filter(counts).sort()));
}

/** Whether two lists of labels differ in nothing but the time they took, and the fields named. */
export function sameLabels(one, other, without = []) {
  const [first, second] = [one, other].map((labels) => canonicalJson(labels, ["elapsed_ms", "active_ms", ...without]));
  return first === second;
}

/** Whether a written step is one of the `wrong` texts, but for spacing. */
export const isUnchanged = (written, wrong) => wrong.some((text) => text.replace(/\s/g, "") === written.text.replace(/\s/g, ""));

/** The first required part of a negative's explanation that is missing, as `[part, words]`. */
export function missingExplanation(protocol, label) {
  if (protocol.error_kind === "required" && !label.error_kind) return ["kind", "Name the kind of error in"];
  if (protocol.critique === "required" && !label.critique?.trim()) return ["critique", "Add a critique of"];
  return null;
}
