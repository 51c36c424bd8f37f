// Shows the texts that a person typed and that are not part of their review or reports. Each can be put back.
import { cloneTemplate } from "../clone_template.js";

export class KeptTextsBox {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();

  /** @param {HTMLElement} workspace */
  constructor(workspace) {
    this.root = workspace.querySelector(".kept");
  }

  /**
   * An empty entry is shown only while it is typed in.
   * @param {{ id?: string, title: string, text: string }[]} entries @param {ViewState} state
   */
  show(entries, { locked }) {
    for (const [id, row] of this.#rows) {
      if (entries.some((entry) => entry.id === id)) continue;
      row.remove();
      this.#rows.delete(id);
    }
    for (const { id, title, text } of entries) {
      const row = this.#rows.get(id) ?? this.#add(id);
      const field = row.querySelector("textarea");
      row.querySelector(".eyebrow").textContent = field.ariaLabel = title;
      row.querySelector('[data-action="put-back"]').hidden = locked;
      if (field !== document.activeElement) field.value = text;
      row.hidden = !text.trim() && field !== document.activeElement;
    }
    this.root.hidden = [...this.#rows.values()].every((row) => row.hidden);
  }

  /** Gives an entry the focus, and returns its row. @param {string} id */
  enter(id) {
    const row = this.#rows.get(id);
    this.root.hidden = row.hidden = false;
    row.querySelector("textarea").focus({ preventScroll: true });
    return row;
  }

  /** @param {string} id */
  #add(id) {
    const row = cloneTemplate("template", this.root);
    row.dataset.kept = id;
    this.#rows.set(id, row);
    return this.root.appendChild(row);
  }
}
