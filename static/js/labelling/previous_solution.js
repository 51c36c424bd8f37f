// The solution that this tab last submitted or skipped, as `{skipped, urls}`. It outlasts a reload.

export class PreviousSolution {
  #key;
  #value = null;

  constructor(name) {
    this.#key = `labelapp:previous:${name}`;
    try {
      this.#value = JSON.parse(sessionStorage.getItem(this.#key));
    } catch {
      // Without storage, the history page is the way back.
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
      // As above.
    }
  }

  showOn(button) {
    if (!button) return;
    button.hidden = !this.#value;
    button.firstElementChild.textContent = this.#value?.skipped ? "Undo skip" : "Previous";
  }
}
