// One person's drafts, errands and notes in localStorage. Each tab writes drafts under keys of its own, so tabs never
// overwrite each other's.

// A draft that the server has is kept a while: a page that was rendered just before it arrived needs it.
const KEEP_SENT_MS = 3_600_000;
// What was written for a solution that its author never came back to.
const KEEP_UNUSED_MS = 30 * 86_400_000;

/** Changes to a submitted review stay in the browser until they are submitted too. */
export const isHeld = (draft) => Boolean(draft.revising) && !draft.submit;

export class Shelf {
  /** Whether the last write failed, because storage is blocked or full. */
  broken = false;

  #unsavedNotes = null;

  constructor(owner) {
    this.prefix = `labelapp:outbox:${owner}:`;
    this.errandPrefix = `labelapp:errand:${owner}:`;
    this.notesKey = `labelapp:notes:${owner}`;
  }

  #key({ assignment, writer }) {
    return `${this.prefix}${assignment}:${writer}`;
  }

  #keys(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  }

  #parse(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  #write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      this.broken = false;
    } catch {
      this.broken = true;
    }
    return !this.broken;
  }

  #read(key) {
    const draft = this.#parse(key);
    return Array.isArray(draft?.labels) ? draft : null;
  }

  get(draft) {
    return this.#read(this.#key(draft));
  }

  put(draft) {
    this.#write(this.#key(draft), draft);
  }

  remove(draft) {
    if (this.get(draft)) localStorage.removeItem(this.#key(draft));
  }

  #allNotes() {
    return this.#unsavedNotes ?? this.#parse(this.notesKey) ?? {};
  }

  /** What was typed for an assignment and has no place on the server. */
  notes(assignment) {
    return this.#allNotes()[assignment] ?? {};
  }

  /** Changes some of an assignment's notes. Once all are empty, they take no room. */
  keepNotes(assignment, changes) {
    const filled = Object.entries({ ...this.notes(assignment), ...changes }).filter(([, value]) => value?.length);
    const notes = filled.length ? { ...Object.fromEntries(filled), changedAt: Date.now() } : null;
    const all = Object.entries({ ...this.#allNotes(), [assignment]: notes });
    const recent = Object.fromEntries(all.filter(([, kept]) => Date.now() - kept?.changedAt < KEEP_UNUSED_MS));
    this.#unsavedNotes = this.#write(this.notesKey, recent) ? null : recent;
  }

  /** Whether closing the tab would lose typed text, because storage would not take it. */
  get hasUnsavedText() {
    return Object.values(this.#unsavedNotes ?? {}).some(({ aside, reason, why }) => aside || reason || why);
  }

  /** Returns whether storage took it. */
  putErrand(errand) {
    return this.#write(this.errandPrefix + errand.name, errand);
  }

  hasErrand({ name, id }) {
    return this.#parse(this.errandPrefix + name)?.id === id;
  }

  removeErrand(errand) {
    if (this.hasErrand(errand)) localStorage.removeItem(this.errandPrefix + errand.name);
  }

  /** Oldest first. */
  errands() {
    const errands = this.#keys(this.errandPrefix).map((key) => this.#parse(key));
    return errands.filter((errand) => errand?.url).sort((a, b) => a.changedAt - b.changedAt);
  }

  /** The drafts, oldest first. */
  all() {
    const drafts = this.#keys(this.prefix).map((key) => this.#read(key)).filter(Boolean);
    const isSpent = (draft) => Date.now() - draft.changedAt > (draft.sent ? KEEP_SENT_MS : isHeld(draft) ? KEEP_UNUSED_MS : Infinity);
    drafts.filter(isSpent).forEach((draft) => this.remove(draft));
    return drafts.filter((draft) => !isSpent(draft)).sort((a, b) => a.changedAt - b.changedAt);
  }
}
