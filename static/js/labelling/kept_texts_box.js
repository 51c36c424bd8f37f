// Shows the texts that a person typed and that are no part of their review or reports, each with a way back.

export class KeptTextsBox {
  #rows = new Map();

  constructor(workspace) {
    this.root = workspace.querySelector(".kept");
  }

  /** Each entry has an `id`, a `title` and a `text`. An empty one is shown only while it is typed in. */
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

  /** Gives an entry the focus, and returns its row. */
  enter(id) {
    const row = this.#rows.get(id);
    this.root.hidden = row.hidden = false;
    row.querySelector("textarea").focus({ preventScroll: true });
    return row;
  }

  #add(id) {
    const row = this.root.querySelector("template").content.firstElementChild.cloneNode(true);
    row.dataset.kept = id;
    this.#rows.set(id, row);
    return this.root.appendChild(row);
  }
}
