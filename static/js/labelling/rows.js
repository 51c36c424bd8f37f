// What a step and a candidate have in common: a number, a text and the marks of a label.
import { cloneTemplate } from "../clone_template.js";
import { ratingName } from "./protocol.js";

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {HTMLElement} root @param {string} className @param {string} number */
export function newRow(root, className, number) {
  const row = cloneTemplate("template.row", root);
  row.className = className;
  row.firstElementChild.textContent = number;
  return row;
}

/** @param {HTMLElement} row @param {string} text @param {CandidateCache} cache */
export function showText(row, text, cache) {
  const [, prose, source] = row.children;
  if (cache.fill(prose, text)) source.textContent = text;
}

/** @param {HTMLElement} row @param {Label} label @param {(string | false)[]} more */
export function showMarks(row, label, ...more) {
  const rating = ratingName(label?.rating);
  const flags = [label?.written && "written", label?.carried && "carried", label?.unsure && "unsure"];
  const marks = [rating, ...flags, ...more].filter((mark) => typeof mark === "string");
  if (marks.join() === (row.dataset.marks ?? "")) return;
  row.dataset.marks = marks.join();
  if (rating) row.dataset.rating = rating;
  else delete row.dataset.rating;
  const badges = marks.map((word) => Object.assign(document.createElement("span"), { className: `badge ${word}`, textContent: capitalised(word) }));
  row.children[3].replaceChildren(...badges);
}
