// One person's drafts in localStorage. Each tab writes under keys of its own, so tabs never overwrite each other here.

// A draft that the server has is kept a while: a page that was rendered just before it arrived needs it.
const KEEP_SENT_MS = 3_600_000;

export class Shelf {
  /** Whether the last write failed, because storage is blocked or full. */
  broken = false;

  constructor(owner) {
    this.prefix = `labelapp:outbox:${owner}:`;
  }

  #key({ assignment, writer }) {
    return `${this.prefix}${assignment}:${writer}`;
  }

  #read(key) {
    try {
      const draft = JSON.parse(localStorage.getItem(key));
      return Array.isArray(draft?.labels) ? draft : null;
    } catch {
      return null;
    }
  }

  get(draft) {
    return this.#read(this.#key(draft));
  }

  put(draft) {
    try {
      localStorage.setItem(this.#key(draft), JSON.stringify(draft));
      this.broken = false;
    } catch {
      this.broken = true;
    }
  }

  remove(draft) {
    if (this.get(draft)) localStorage.removeItem(this.#key(draft));
  }

  /** Oldest first. */
  all() {
    let keys;
    try {
      keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    } catch {
      return [];
    }
    const drafts = keys.map((key) => this.#read(key)).filter(Boolean);
    const isSpent = (draft) => draft.sent && Date.now() - draft.changedAt > KEEP_SENT_MS;
    drafts.filter(isSpent).forEach((draft) => this.remove(draft));
    return drafts.filter((draft) => !isSpent(draft)).sort((a, b) => a.changedAt - b.changedAt);
  }
}
