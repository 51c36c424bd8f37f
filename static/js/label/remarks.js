// What a person says about a whole solution: a report, or why they give up. It is kept on the shelf as it is typed,
// and travels with the submit.

const dialogs = { report: document.getElementById("report"), "give-up": document.getElementById("give-up") };
const { report: kinds, reason } = dialogs.report.querySelector(".form").elements;
const { why } = dialogs["give-up"].querySelector(".form").elements;
const withdraw = dialogs.report.querySelector('[value="withdraw"]');

/** Text that the server takes: a paste can bring NUL characters and halves of surrogate pairs. */
export const cleaned = (text) => text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd");

export class Remarks {
  #assignment;
  #attached = false;

  /** `onChoice(finishReason)` is called when a dialog's button is pressed, with null if labelling goes on. */
  constructor(shelf, onChoice) {
    this.shelf = shelf;
    for (const dialog of Object.values(dialogs)) {
      const form = dialog.querySelector(".form");
      form.addEventListener("input", () => this.#keep());
      form.addEventListener("submit", ({ submitter: { value } }) => {
        if (dialog === dialogs.report) this.#attached = value !== "withdraw";
        this.#keep();
        onChoice(value === "attach" || value === "withdraw" ? null : value);
      });
    }
  }

  get isReported() {
    return this.#attached && Boolean(reason.value.trim());
  }

  begin({ id, report, comment }) {
    this.#assignment = id;
    const submitted = { kind: report ?? "bad_problem", reason: report ? comment : "", why: report ? "" : comment, attached: Boolean(report) };
    const notes = this.shelf.notes(id) ?? submitted;
    [kinds.value, reason.value, why.value, this.#attached] = [notes.kind, notes.reason, notes.why, notes.attached];
    this.#check();
  }

  open(name) {
    withdraw.hidden = !this.#attached;
    dialogs[name].showModal();
    if (name === "report") dialogs.report.querySelector(":checked").focus();
  }

  /** The fields of a submit beside its labels. */
  ending(finishReason) {
    const comments = [this.isReported && reason.value, finishReason === "give_up" && why.value];
    const comment = cleaned(comments.filter(Boolean).join("\n\n")).trim();
    return { finish_reason: finishReason, report: this.isReported ? kinds.value : null, comment };
  }

  forget() {
    this.shelf.keepNotes(this.#assignment, null);
  }

  #check() {
    reason.setCustomValidity(reason.value.trim() ? "" : "Say what is wrong, so that an admin can act on it.");
  }

  #keep() {
    this.#check();
    this.shelf.keepNotes(this.#assignment, { kind: kinds.value, reason: reason.value, why: why.value, attached: this.#attached });
  }
}
