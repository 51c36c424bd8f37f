// The part of a step that opens after a negative or among candidates: choices, kind of error, critique and written step.
import { isUnrated, letterOf } from "./protocol.js";
import { newRow, showMarks, showText } from "./rows.js";

export class Panel {
  #opened = new Set();
  /** @type {number} */
  #position;

  /** @param {HTMLElement} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.root = workspace.querySelector(".panel");
    this.list = this.root.querySelector(".choices");
  }

  /** @param {string} selector */
  #find(selector) {
    return this.root.querySelector(selector);
  }

  /** The selected choice, if there is one. */
  get current() {
    return this.root.hidden ? null : this.list.querySelector(":scope > [aria-current]");
  }

  /** Opens "kind", "critique" or "write", and gives it the focus. @param {Part} part */
  enter(part) {
    this.#opened.add(part);
    const box = this.#find(`[data-part="${part}"]`);
    box.hidden = false;
    const field = box.querySelector("textarea");
    field?.focus({ preventScroll: true });
    field?.setSelectionRange(field.value.length, field.value.length);
  }

  /** @param {Review} review @param {HTMLElement[]} steps @param {ViewState} state */
  show(review, steps, { locked }) {
    const { panel, protocol, cache } = review;
    if (panel?.position !== this.#position) this.#opened.clear();
    this.#position = panel?.position;
    this.root.hidden = !panel;
    if (!panel) return;
    const { position, choices, subject, canWrite, written } = panel;
    if (this.root.parentElement !== steps[position]) steps[position].append(this.root);

    const byCandidates = protocol.mode === "candidates";
    const selected = review.current === position && !locked ? review.candidate : null;
    const isRequired = (/** @type {Need} */ need) => need === "required" && !subject?.carried;
    const showChoices = choices.length > 0 && (byCandidates || isRequired(protocol.alternatives) || selected > 0 || !choices.every(isUnrated));
    this.#showChoices(showChoices ? choices : [], selected, review);

    const canCritique = Boolean(subject) && protocol.critique !== "off";
    // A field that has had text stays open, so that deleting the last letter does not take it away.
    if (subject?.critique || isRequired(protocol.critique)) this.#opened.add("critique");
    if (written || (!byCandidates && isRequired(protocol.correction))) this.#opened.add("write");
    const parts = {
      kind: Boolean(subject) && protocol.error_kind !== "off" && protocol.error_kinds.length > 0,
      critique: canCritique && this.#opened.has("critique"),
      write: canWrite && this.#opened.has("write"),
    };
    const openers = {
      write: canWrite && !parts.write,
      critique: canCritique && !parts.critique,
      alternatives: !byCandidates && choices.length > 0 && (!showChoices || (!selected && choices.some(isUnrated))),
    };
    for (const [part, shown] of Object.entries(parts)) this.#find(`[data-part="${part}"]`).hidden = !shown;
    for (const [action, shown] of Object.entries(openers)) this.#find(`[data-action="${action}"]`).hidden = !shown || review.work.readOnly;
    this.#find(".openers").hidden = !Object.values(openers).some(Boolean);
    this.root.hidden = !showChoices && ![...Object.values(parts), ...Object.values(openers)].some(Boolean);
    this.#find('[data-action="alternatives"] span').textContent = `Rate ${choices.length} alternative${choices.length === 1 ? "" : "s"}`;
    this.#find('[data-action="copy"]').hidden = Boolean(written) || (byCandidates && !choices.length);
    this.#find(".preview").hidden = !written;

    for (const name of this.root.querySelectorAll("[data-subject]")) name.textContent = byCandidates && subject ? `, candidate ${letterOf(subject.candidate)}` : "";
    for (const chip of this.root.querySelectorAll(".chip")) chip.ariaPressed = String(protocol.error_kinds[Number(chip.dataset.index)] === subject?.error_kind);
    for (const [id, text] of Object.entries({ critique: subject?.critique ?? "", write: written })) {
      const field = this.#find(`[data-part="${id}"]`).querySelector("textarea");
      field.readOnly = locked;
      if (field !== document.activeElement) field.value = text;
    }
    cache.fill(this.#find(".preview .prose"), written);
  }

  /** @param {Label[]} choices @param {number} selected @param {Review} review */
  #showChoices(choices, selected, { cache, pendingUnsure }) {
    this.list.hidden = !choices.length;
    while (this.list.children.length > choices.length) this.list.lastElementChild.remove();
    for (const [index, label] of choices.entries()) {
      const row = this.list.children[index] ?? this.list.appendChild(newRow(this.workspace, "choice", letterOf(index)));
      const current = label.candidate === selected;
      row.dataset.candidate = String(label.candidate);
      row.ariaCurrent = current ? "true" : null;
      showText(row, label.text, cache);
      showMarks(row, label, current && pendingUnsure && "unsure", label.chosen && "chosen");
    }
  }
}
