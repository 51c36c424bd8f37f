// Remembers the solution that this tab last submitted or skipped, across a reload.

export class PreviousSolution {
  #key;
  /** @type {{ skipped: boolean, urls: Work["urls"] } | null} */
  #value = null;

  /** @param {string} name */
  constructor(name) {
    this.#key = `labelapp:previous:${name}`;
    try {
      this.#value = JSON.parse(sessionStorage.getItem(this.#key));
    } catch {
      // Without storage, the person can still go back through the history page.
    }
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(value));
    } catch {
      // Without storage, it lasts until the next reload.
    }
  }

  /** @param {HTMLElement} button */
  showOn(button) {
    if (!button) return;
    button.hidden = !this.#value;
    button.firstElementChild.textContent = this.#value?.skipped ? "Undo skip" : "Previous";
  }
}
