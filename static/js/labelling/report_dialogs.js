// What a person says about a whole solution: reports, and why they give up. Both are kept on the shelf as they are typed.
// A report then goes to the server on its own, and a give-up's reason with the submit.

const dialogs = { report: document.getElementById("report"), "give-up": document.getElementById("give-up") };
const { report: kinds, reason } = dialogs.report.querySelector(".form").elements;
const { why } = dialogs["give-up"].querySelector(".form").elements;
const reportList = dialogs.report.querySelector(".own-reports");
const fields = { report: reason, "give-up": why };
const TITLES = { report: "Report, not sent", "give-up": "Reason for giving up, not submitted" };

/** Text that the server takes: a paste can bring NUL characters and halves of surrogate pairs. */
export const cleaned = (text) => text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd");

const isSame = (one, other) => one.report === other.report && one.comment === other.comment;
const textOf = (field) => cleaned(field.value).trim();

export class ReportDialogs {
  #work;
  #outbox;
  /** The person's reports as `{report, comment}`, sent or not. */
  #reports = [];
  #submittedWhy = "";

  /** `onChange(ending)` is called when a dialog is left, with the fields of a submit if that ends the solution. */
  constructor(outbox, onChange) {
    this.#outbox = outbox;
    for (const dialog of Object.values(dialogs)) {
      const form = dialog.querySelector(".form");
      form.addEventListener("input", () => this.#keep());
      form.addEventListener("submit", ({ submitter: { value } }) => onChange(this.#choose(value)));
      dialog.addEventListener("close", () => onChange(null));
    }
  }

  /** null, "waiting" or "sent". */
  get reported() {
    if (!this.#reports.length) return null;
    return this.#requests.some(({ withdraw }) => !withdraw) ? "waiting" : "sent";
  }

  /** What is typed in the dialogs and has gone nowhere, as entries of the box of kept texts. */
  get unsent() {
    const sentTexts = { report: this.#reports.map(({ comment }) => comment), "give-up": [this.#submittedWhy] };
    const entries = Object.entries(fields).map(([id, field]) => ({ id, title: TITLES[id], text: field.value }));
    return entries.filter(({ id }) => !sentTexts[id].includes(textOf(fields[id])));
  }

  get #requests() {
    return this.#outbox.requests.all.filter(({ assignment }) => assignment === this.#work.id);
  }

  begin(work) {
    this.#work = work;
    this.#reports = work.reports;
    for (const { body, withdraw } of this.#requests) this.#reports = [...this.#without(body), ...(withdraw ? [] : [body])];
    this.#submittedWhy = work.finishReason === "give_up" ? work.comment : "";
    const notes = this.#outbox.store.notes(work.id);
    [kinds.value, reason.value, why.value] = [notes.kind || "bad_problem", notes.reason ?? "", notes.why || this.#submittedWhy];
  }

  has(name) {
    return name in dialogs;
  }

  open(name) {
    const latest = this.#reports.at(-1);
    if (name === "report" && latest && !reason.value) [kinds.value, reason.value] = [latest.report, latest.comment];
    this.#check();
    reportList.replaceChildren(...this.#reports.map((report) => this.#rowOf(report)));
    dialogs[name].showModal();
    if (name === "report") dialogs.report.querySelector(":checked").focus();
  }

  rewrite(name, text) {
    fields[name].value = text;
    this.#keep();
  }

  /** The fields of a submit that leaves a give-up or a bad problem as it was submitted. */
  get submittedEnding() {
    return { finish_reason: this.#work.finishReason, comment: this.#submittedWhy };
  }

  /** Keeps the reason of a give-up that this submit has replaced. */
  submitted({ finish_reason: finishReason, comment }) {
    this.#submittedWhy = finishReason === "give_up" ? comment : "";
    this.#keep();
  }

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

  #without(report) {
    return this.#reports.filter((other) => !isSame(report, other));
  }

  #withdraw(report) {
    if (report.comment === textOf(reason)) reason.value = "";
    this.#reports = this.#without(report);
    this.#outbox.report(report, { withdraw: true });
    this.#keep();
  }

  #rowOf(report) {
    const row = document.getElementById("own-report").content.firstElementChild.cloneNode(true);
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
