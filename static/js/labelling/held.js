// Says which of a project's submitted reviews have changes that wait in this browser.
import { isHeld } from "./shelf.js";

/** `except` is the assignment on the desk. */
export function showHeld(shelf, except = null) {
  const box = document.getElementById("held");
  const isShown = (draft) => isHeld(draft) && !draft.sent && draft.assignment !== except && draft.urls.reopen.startsWith(box.dataset.home);
  const drafts = new Map(shelf.all().filter(isShown).map((draft) => [draft.assignment, draft]));
  const notices = [...drafts.values()].map(({ title, urls }) => {
    const notice = document.getElementById("held-notice").content.firstElementChild.cloneNode(true);
    notice.querySelector("[data-title]").textContent = title;
    notice.querySelector("a").href = urls.reopen;
    return notice;
  });
  box.replaceChildren(...notices);
  box.hidden = !notices.length;
}
