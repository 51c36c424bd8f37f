// Keys for the adjudication page. As on the labelling page, they go by position or by the character on the key.

/** @type {Record<string, string>} */
const RATINGS = { 1: "1", 2: "0", 3: "-1" };

/** The first of the elements that comes after the focus, going round to the start. @param {string} selector */
function following(selector) {
  const all = [...document.querySelectorAll(selector)];
  const here = document.activeElement;
  return all.find((one) => here.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) ?? all[0];
}

/** @param {HTMLElement} step */
function enter(step) {
  if (!step) return;
  const rating = step.querySelector(":checked") ?? step.querySelector("input");
  step.tabIndex = -1;
  (rating?.offsetParent ? rating : step).focus({ preventScroll: true });
  step.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} step @param {string} rating */
function rate(step, rating) {
  const choice = step?.querySelector(`[value="${rating}"]`);
  if (!choice?.offsetParent) return;
  choice.click();
  enter(step.nextElementSibling?.querySelector("input")?.offsetParent ? step.nextElementSibling : step);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("textarea, select")) return;
  const key = event.code.match(/^(?:Digit|Key)([123DA])$/)?.[1] ?? event.key.toUpperCase();
  if (key in RATINGS) rate(event.target.closest(".compared"), RATINGS[key]);
  else if (key === "D") enter(following("[data-difference]") ?? following(".compared"));
  else if (key === "A") following('[name="accept"]')?.focus();
  else return;
  event.preventDefault();
});
