// What a step and a candidate have in common: a number, a text and the marks of a label.
import { ratingName } from "./protocol.js";

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

export function newRow(root, className, number) {
  const row = root.querySelector("template.row").content.firstElementChild.cloneNode(true);
  row.className = className;
  row.firstElementChild.textContent = number;
  return row;
}

export function showText(row, text, cache) {
  const [, prose, source] = row.children;
  if (prose.shown !== text) source.textContent = text;
  cache.fill(prose, text);
}

export function showMarks(row, label, ...more) {
  const rating = ratingName(label?.rating);
  const marks = [rating, label?.written && "written", label?.carried && "carried", label?.unsure && "unsure", ...more].filter(Boolean);
  const shownMarks = marks.join();
  if (shownMarks === (row.shownMarks ?? "")) return;
  row.shownMarks = shownMarks;
  if (rating) row.dataset.rating = rating;
  else delete row.dataset.rating;
  const badge = (word) => Object.assign(document.createElement("span"), { className: `badge ${word}`, textContent: capitalised(word) });
  row.children[3].replaceChildren(...marks.map(badge));
}
