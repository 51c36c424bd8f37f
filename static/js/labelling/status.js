// Tells the person whether their ratings are saved, and asks when the server will not take them.
import { cloneTemplate } from "../clone_template.js";
import { ratingName } from "./protocol.js";

const STATE_NAMES = { saved: "Saved", saving: "Saving…", waiting: "Not sent yet", refused: "Not saved", unsubmitted: "Not submitted" };

const alerts = document.querySelector(".alerts");
/** @type {Map<Draft | QueuedRequest, HTMLElement>} */
const shownRefusals = new Map();
let messageTimer = 0;

/** @param {string} message */
export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

/** @param {string} tag @param {string} className @param {string} textContent */
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

/** @param {HTMLElement} box @param {Label[]} labels */
function listRatings(box, labels) {
  const badges = labels.flatMap(({ position, candidate, rating, written, text, critique }) => {
    const name = ratingName(rating) ?? (written ? "written" : "unrated");
    const badge = element("span", `badge ${name}`, `Step ${position + 1}${candidate && !written ? ", another candidate" : ""} ${name}`);
    // What the person wrote is shown too, so that it can be copied before it is discarded.
    return [badge, ...[written && text, critique].filter(Boolean).map((text) => element("q", "", text))];
  });
  box.replaceChildren(...(badges.length ? badges : ["No step is rated."]));
}

/**
 * `failure` is what keeps the outbox or the next solution from the server, if anything does.
 * @param {Outbox} outbox @param {Failure} failure @param {(item: Draft | QueuedRequest) => void} onDiscard
 */
export function showStatus(outbox, failure, onDiscard) {
  const saved = document.getElementById("saved");
  if (saved && saved.dataset.state !== outbox.state) {
    saved.dataset.state = outbox.state;
    saved.textContent = STATE_NAMES[outbox.state];
  }
  const shown = failure && outbox.state === "waiting" && outbox.store.writeFailed ? "no-storage" : failure;
  for (const notice of alerts.querySelectorAll("[data-failure]")) notice.hidden = notice.dataset.failure !== shown;

  for (const [draft, notice] of shownRefusals) {
    if (outbox.refused.has(draft)) continue;
    notice.remove();
    shownRefusals.delete(draft);
  }
  for (const [draft, reason] of outbox.refused) {
    if (shownRefusals.has(draft)) continue;
    const notice = cloneTemplate("#refusal");
    notice.querySelector("[data-title]").textContent = draft.title;
    notice.querySelector("[data-reason]").textContent = reason;
    if ("labels" in draft) listRatings(notice.querySelector(".ratings"), draft.labels);
    else if (draft.body) notice.querySelector(".ratings").append(element("q", "", draft.body.comment));
    for (const text of notice.querySelectorAll("[data-of]")) text.hidden = text.dataset.of !== ("labels" in draft ? "draft" : "report");
    notice.querySelector("[data-retry]").addEventListener("click", () => outbox.tryAgain(draft));
    notice.querySelector("[data-discard]").addEventListener("click", () => onDiscard(draft));
    document.getElementById("refusals").append(notice);
    shownRefusals.set(draft, notice);
  }
}

/** Shows a message for a few seconds. @param {string} message */
export function showMessage(message) {
  const notice = alerts.querySelector("[data-message]");
  notice.textContent = message;
  notice.hidden = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(hideMessage, 6000);
}

export function hideMessage() {
  alerts.querySelector("[data-message]").hidden = true;
}

/** The notice stays until it is dismissed or the next solution is submitted. @param {string} template */
const addNotice = (template) => document.getElementById("notices").appendChild(cloneTemplate(template));

/** @param {string} title @param {string} reason */
export function showNotWithdrawn(title, reason) {
  const notice = addNotice("#not-withdrawn");
  notice.querySelector("[data-title]").textContent = title;
  notice.querySelector("[data-reason]").textContent = reason;
}

/** Says that a submit was late or changed other reviews. @param {SubmitReply & { title: string }} reply */
export function showSubmitNotices({ title, late, corrected }) {
  if (late) addNotice("#late").querySelector("[data-title]").textContent = title;
  if (corrected) addNotice("#corrected").querySelector("[data-count]").textContent = corrected === 1 ? "1 other solution" : `${corrected} other solutions`;
}

export function clearNotices() {
  document.getElementById("notices").replaceChildren();
}

alerts.addEventListener("click", ({ target }) => target.closest("[data-dismiss]")?.closest(".notice").remove());

/** Resolves to "ours" or "theirs". @param {Label[]} ours @param {Label[]} theirs */
export async function askWhichRatings(ours, theirs) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("conflict"));
  listRatings(dialog.querySelector("[data-ours]"), ours);
  listRatings(dialog.querySelector("[data-theirs]"), theirs);
  dialog.returnValue = "";
  while (!dialog.returnValue) {
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  }
  return dialog.returnValue;
}
