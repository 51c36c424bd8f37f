// The dialogs for reporting a fault and for giving up. Their texts are kept in browser storage as they are typed.
// A report then goes to the server on its own, and a give-up's reason with the submit.
import { cloneTemplate } from "../clone_template.js";

/** @type {Record<string, HTMLDialogElement>} */
const dialogs = { report: document.querySelector("#report"), "give-up": document.querySelector("#give-up") };
const kinds = /** @type {RadioNodeList} */ (dialogs.report.querySelector("input").form.elements.namedItem("report"));
const [reason, why] = Object.values(dialogs).map((dialog) => dialog.querySelector("textarea"));
const reportList = dialogs.report.querySelector(".own-reports");
/** @type {Record<string, HTMLTextAreaElement>} */
const fields = { report: reason, "give-up": why };
/** @type {Record<string, string>} */
const TITLES = { report: "Report, not sent", "give-up": "Reason for giving up, not submitted" };

/** Text that the server takes: a paste can bring NUL characters and halves of surrogate pairs. @param {string} text */
export const cleaned = (text) => text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd");

/** @param {OwnReport} one @param {OwnReport} other */
const isSame = (one, other) => one.report === other.report && one.comment === other.comment;
/** @param {HTMLTextAreaElement} field */
const textOf = (field) => cleaned(field.value).trim();

export class ReportDialogs {
  /** @type {Work} */
  #work;
  #outbox;
  /** The person's reports, sent or not. @type {OwnReport[]} */
  #reports = [];
  #submittedWhy = "";

  /**
   * `onChange(ending)` is called when a dialog is left, with the fields of a submit if that ends the solution.
   * @param {Outbox} outbox @param {(ending: Ending | null) => void} onChange
   */
  constructor(outbox, onChange) {
    this.#outbox = outbox;
    for (const dialog of Object.values(dialogs)) {
      const form = dialog.querySelector(".form");
      form.addEventListener("input", () => this.#keep());
      form.addEventListener("submit", ({ submitter }) => onChange(this.#choose(submitter.getAttribute("value"))));
      dialog.addEventListener("close", () => onChange(null));
    }
  }

  get reported() {
    if (!this.#reports.length) return null;
    return this.#requests.some(({ withdraw }) => !withdraw) ? "waiting" : "sent";
  }

  /** What is typed in the dialogs and not sent, as entries of the box of kept texts. */
  get unsent() {
    /** @type {Record<string, string[]>} */
    const sentTexts = { report: this.#reports.map(({ comment }) => comment), "give-up": [this.#submittedWhy] };
    const entries = Object.entries(fields).map(([id, field]) => ({ id, title: TITLES[id], text: field.value }));
    return entries.filter(({ id }) => !sentTexts[id].includes(textOf(fields[id])));
  }

  get #requests() {
    return this.#outbox.requests.all.filter(({ assignment }) => assignment === this.#work.id);
  }

  /** @param {Work} work */
  begin(work) {
    this.#work = work;
    this.#reports = work.reports;
    for (const { body, withdraw } of this.#requests) this.#reports = [...this.#without(body), ...(withdraw ? [] : [body])];
    this.#submittedWhy = work.finishReason === "give_up" ? work.comment : "";
    const notes = this.#outbox.store.notes(work.id);
    [kinds.value, reason.value, why.value] = [notes.kind || "bad_problem", notes.reason ?? "", notes.why || this.#submittedWhy];
  }

  /** @param {string} name */
  has(name) {
    return name in dialogs;
  }

  /** @param {string} name */
  open(name) {
    const latest = this.#reports.at(-1);
    if (name === "report" && latest && !reason.value) [kinds.value, reason.value] = [latest.report, latest.comment];
    this.#check();
    reportList.replaceChildren(...this.#reports.map((report) => this.#rowOf(report)));
    dialogs[name].showModal();
    if (name === "report") dialogs.report.querySelector(":checked").focus();
  }

  /** @param {string} name @param {string} text */
  rewrite(name, text) {
    fields[name].value = text;
    this.#keep();
  }

  /** Lists a report again after its withdrawal was refused. @param {QueuedRequest} request */
  restore({ assignment, body, reportId }) {
    if (assignment === this.#work?.id) this.#reports = [...this.#without(body), { ...body, id: reportId }];
  }

  /** The fields of a submit that leaves a give-up or a bad problem as it was submitted. */
  get submittedEnding() {
    return { finish_reason: this.#work.finishReason, comment: this.#submittedWhy };
  }

  /** Keeps the reason of a give-up that this submit has replaced. @param {Ending} ending */
  submitted({ finish_reason: finishReason, comment }) {
    this.#submittedWhy = finishReason === "give_up" ? comment : "";
    this.#keep();
  }

  /** @param {string} choice */
  #choose(choice) {
    if (choice === "give_up") return { finish_reason: choice, comment: textOf(why) };
    const report = { report: kinds.value, comment: textOf(reason) };
    const earlier = this.#without(report);
    this.#reports = [...earlier, report];
    this.#outbox.report(report);
    // One that has only been added to is replaced.
    for (const other of earlier) if (other.report === report.report && report.comment.includes(other.comment)) this.#withdraw(other);
    this.#keep();
    return choice === "bad_problem" ? { finish_reason: choice, ...report } : null;
  }

  /** @param {OwnReport} report */
  #without(report) {
    return this.#reports.filter((other) => !isSame(report, other));
  }

  /** @param {OwnReport} report */
  #withdraw(report) {
    if (report.comment === textOf(reason)) reason.value = "";
    this.#reports = this.#without(report);
    this.#outbox.report(report, { withdraw: true });
    this.#keep();
  }

  /** @param {OwnReport} report */
  #rowOf(report) {
    const row = cloneTemplate("#own-report");
    row.querySelector("strong").textContent = [...kinds].find(({ value }) => value === report.report).parentElement.textContent.trim();
    row.querySelector("q").textContent = report.comment;
    row.querySelector("button").addEventListener("click", () => {
      this.#withdraw(report);
      dialogs.report.close();
    });
    return row;
  }

  #check() {
    reason.setCustomValidity(reason.value.trim() ? "" : "Say what is wrong, so that a reviewer can act on it.");
  }

  #keep() {
    this.#check();
    const typed = Object.fromEntries(this.unsent.map(({ id, text }) => [id, text]));
    this.#outbox.store.keepNotes(this.#work.id, { kind: typed.report && kinds.value, reason: typed.report, why: typed["give-up"] });
  }
}
