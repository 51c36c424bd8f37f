// Says which of a project's submitted reviews have changes that wait in this browser.
import { isUnsubmittedRevision } from "./local_store.js";

/** `except` is the assignment on the desk. */
export function showUnsubmitted(store, except = null) {
  const box = document.getElementById("unsubmitted");
  const isShown = (draft) => isUnsubmittedRevision(draft) && !draft.sent && draft.assignment !== except && draft.urls.reopen.startsWith(box.dataset.home);
  const drafts = new Map(store.all().filter(isShown).map((draft) => [draft.assignment, draft]));
  const notices = [...drafts.values()].map(({ title, urls }) => {
    const notice = document.getElementById("unsubmitted-notice").content.firstElementChild.cloneNode(true);
    notice.querySelector("[data-title]").textContent = title;
    notice.querySelector("a").href = urls.reopen;
    return notice;
  });
  box.replaceChildren(...notices);
  box.hidden = !notices.length;
}
