// One person's drafts in localStorage. Each tab writes under keys of its own, so tabs never overwrite each other here.

// A draft that the server has is kept a while: a page that was rendered just before it arrived needs it.
const KEEP_SENT_MS = 3_600_000;
// What was written for a solution that its author never came back to.
const KEEP_UNUSED_MS = 30 * 86_400_000;

/** Changes to a submitted review stay in the browser until they are submitted too. */
export const isHeld = (draft) => Boolean(draft.revising) && !draft.submit;

export class Shelf {
  /** Whether the last write failed, because storage is blocked or full. */
  broken = false;

  constructor(owner) {
    this.prefix = `labelapp:outbox:${owner}:`;
    this.notesKey = `labelapp:notes:${owner}`;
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

  #allNotes() {
    try {
      return JSON.parse(localStorage.getItem(this.notesKey)) ?? {};
    } catch {
      return {};
    }
  }

  /** What the server has no place for until the submit, such as a report. */
  notes(assignment) {
    return this.#allNotes()[assignment];
  }

  keepNotes(assignment, notes) {
    const all = Object.entries({ ...this.#allNotes(), [assignment]: notes && { ...notes, changedAt: Date.now() } });
    const recent = all.filter(([, kept]) => Date.now() - kept?.changedAt < KEEP_UNUSED_MS);
    try {
      localStorage.setItem(this.notesKey, JSON.stringify(Object.fromEntries(recent)));
    } catch {
      this.broken = true;
    }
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
    const isSpent = (draft) => Date.now() - draft.changedAt > (draft.sent ? KEEP_SENT_MS : isHeld(draft) ? KEEP_UNUSED_MS : Infinity);
    drafts.filter(isSpent).forEach((draft) => this.remove(draft));
    return drafts.filter((draft) => !isSpent(draft)).sort((a, b) => a.changedAt - b.changedAt);
  }
}
