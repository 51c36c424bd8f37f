// Says which of a project's submitted reviews have changes that wait in this browser.
import { cloneTemplate } from "../clone_template.js";
import { isUnsubmittedRevision } from "./local_store.js";

/** `except` is the open assignment. @param {LocalStore} store @param {number} except */
export function showUnsubmitted(store, except = null) {
  const box = document.getElementById("unsubmitted");
  /** @param {Draft} draft */
  const isShown = (draft) => isUnsubmittedRevision(draft) && !draft.sent && draft.assignment !== except && draft.urls.reopen.startsWith(box.dataset.home);
  const drafts = new Map(store.drafts().filter(isShown).map((draft) => [draft.assignment, draft]));
  const notices = [...drafts.values()].map(({ title, urls }) => {
    const notice = cloneTemplate("#unsubmitted-notice");
    notice.querySelector("[data-title]").textContent = title;
    notice.querySelector("a").href = urls.reopen;
    return notice;
  });
  box.replaceChildren(...notices);
  box.hidden = !notices.length;
}
