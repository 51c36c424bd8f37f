// Tells the person whether their ratings are saved, and asks when the server will not take them.
import { ratingName } from "./protocol.js";

const WORDS = { saved: "Saved", saving: "Saving…", waiting: "Not sent yet", refused: "Not saved", held: "Not submitted" };

const alerts = document.querySelector(".alerts");
const shownRefusals = new Map();
let messageTimer;

export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

function listRatings(box, labels) {
  const badges = labels.flatMap(({ position, candidate, rating, written, text, critique }) => {
    const name = ratingName(rating) ?? (written ? "written" : "unrated");
    const badge = element("span", `badge ${name}`, `Step ${position + 1}${candidate && !written ? ", another candidate" : ""} ${name}`);
    // What the person wrote is shown too, so that it can be copied before it is given up.
    return [badge, ...[written && text, critique].filter(Boolean).map((words) => element("q", "", words))];
  });
  box.replaceChildren(...(badges.length ? badges : ["No step is rated."]));
}

/** `trouble` is what keeps the outbox or the next solution from the server, if anything does. */
export function showStatus(outbox, trouble, { onDiscard }) {
  const saved = document.getElementById("saved");
  if (saved && saved.dataset.state !== outbox.state) {
    saved.dataset.state = outbox.state;
    saved.textContent = WORDS[outbox.state];
  }
  const shown = trouble && outbox.state === "waiting" && outbox.shelf.broken ? "no-storage" : trouble;
  for (const notice of alerts.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== shown;

  for (const [draft, notice] of shownRefusals) {
    if (outbox.refused.has(draft)) continue;
    notice.remove();
    shownRefusals.delete(draft);
  }
  for (const [draft, reason] of outbox.refused) {
    if (shownRefusals.has(draft)) continue;
    const notice = document.getElementById("refusal").content.firstElementChild.cloneNode(true);
    notice.querySelector("[data-title]").textContent = draft.title;
    notice.querySelector("[data-reason]").textContent = reason;
    if (draft.labels) listRatings(notice.querySelector(".ratings"), draft.labels);
    else if (draft.body) notice.querySelector(".ratings").append(element("q", "", draft.body.comment));
    for (const words of notice.querySelectorAll("[data-of]")) words.hidden = words.dataset.of !== (draft.labels ? "draft" : "report");
    notice.querySelector("[data-retry]").addEventListener("click", () => outbox.tryAgain(draft));
    notice.querySelector("[data-discard]").addEventListener("click", () => onDiscard(draft));
    document.getElementById("refusals").append(notice);
    shownRefusals.set(draft, notice);
  }
}

/** Shows a message for a few seconds. */
export function tell(message) {
  const notice = alerts.querySelector("[data-message]");
  notice.textContent = message;
  notice.hidden = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(hush, 6000);
}

export function hush() {
  alerts.querySelector("[data-message]").hidden = true;
}

/** Says what came of a submit beyond the usual. That stays until it is dismissed, or the next solution is submitted. */
export function tellNews({ title, late, corrected }) {
  const add = (id) => document.getElementById("news").appendChild(document.getElementById(id).content.firstElementChild.cloneNode(true));
  if (late) add("late").querySelector("[data-title]").textContent = title;
  if (corrected) add("corrected").querySelector("[data-count]").textContent = corrected === 1 ? "1 other solution" : `${corrected} other solutions`;
}

export function clearNews() {
  document.getElementById("news").replaceChildren();
}

alerts.addEventListener("click", ({ target }) => target.closest("[data-dismiss]")?.closest(".notice").remove());

/** Resolves to "ours" or "theirs". */
export async function askWhichRatings(ours, theirs) {
  const dialog = document.getElementById("conflict");
  listRatings(dialog.querySelector("[data-ours]"), ours);
  listRatings(dialog.querySelector("[data-theirs]"), theirs);
  dialog.returnValue = "";
  while (!dialog.returnValue) {
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
  return dialog.returnValue;
}
