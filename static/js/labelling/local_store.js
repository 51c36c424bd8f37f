// Keeps one person's drafts, queued requests and notes in localStorage. Each tab writes drafts under keys of its own,
// so tabs never overwrite each other's.

// A draft that the server has is kept a while: a page that was rendered just before it arrived needs it.
const KEEP_SENT_MS = 3_600_000;
// How long to keep what was written for a solution that its author never came back to.
const KEEP_UNUSED_MS = 30 * 86_400_000;

/** Changes to a submitted review stay in the browser until they are submitted too. @param {Draft} draft */
export const isUnsubmittedRevision = (draft) => Boolean(draft.revising) && !draft.submit;

export class LocalStore {
  /** Whether the last write failed, because storage is blocked or full. */
  writeFailed = false;

  /** @type {Record<number, Notes & { changedAt: number }> | null} */
  #unsavedNotes = null;

  /** @param {string} owner */
  constructor(owner) {
    this.prefix = `labelapp:outbox:${owner}:`;
    this.requestPrefix = `labelapp:errand:${owner}:`;
    this.notesKey = `labelapp:notes:${owner}`;
  }

  /** @param {Draft} draft */
  #key({ assignment, writer }) {
    return `${this.prefix}${assignment}:${writer}`;
  }

  /** @param {string} prefix */
  #keys(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  }

  /** @param {string} key */
  #parse(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {unknown} value */
  #write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      this.writeFailed = false;
    } catch {
      this.writeFailed = true;
    }
    return !this.writeFailed;
  }

  /** @param {string} key @returns {Draft | null} */
  #read(key) {
    const draft = this.#parse(key);
    return Array.isArray(draft?.labels) ? draft : null;
  }

  /** @param {Draft} draft */
  get(draft) {
    return this.#read(this.#key(draft));
  }

  /** @param {Draft} draft */
  put(draft) {
    this.#write(this.#key(draft), draft);
  }

  /** @param {Draft} draft */
  remove(draft) {
    if (this.get(draft)) localStorage.removeItem(this.#key(draft));
  }

  /** @returns {Record<number, Notes & { changedAt: number }>} */
  #allNotes() {
    return this.#unsavedNotes ?? this.#parse(this.notesKey) ?? {};
  }

  /** What was typed for an assignment and has no place on the server. @param {number} assignment @returns {Notes} */
  notes(assignment) {
    return this.#allNotes()[assignment] ?? {};
  }

  /**
   * Changes some of an assignment's notes. Once all are empty, they take no room.
   * @param {number} assignment @param {Notes} changes
   */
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

  /** Returns whether storage took it. @param {QueuedRequest} request */
  putRequest(request) {
    return this.#write(this.requestPrefix + request.name, request);
  }

  /** @param {QueuedRequest} request */
  hasRequest({ name, id }) {
    return this.#parse(this.requestPrefix + name)?.id === id;
  }

  /** @param {QueuedRequest} request */
  removeRequest(request) {
    if (this.hasRequest(request)) localStorage.removeItem(this.requestPrefix + request.name);
  }

  /** Oldest first. @returns {QueuedRequest[]} */
  requests() {
    const requests = this.#keys(this.requestPrefix).map((key) => this.#parse(key));
    return requests.filter((request) => request?.url).sort((a, b) => a.changedAt - b.changedAt);
  }

  /** The drafts, oldest first. */
  drafts() {
    const drafts = this.#keys(this.prefix).map((key) => this.#read(key)).filter(Boolean);
    const isExpired = (/** @type {Draft} */ draft) => Date.now() - draft.changedAt > (draft.sent ? KEEP_SENT_MS : isUnsubmittedRevision(draft) ? KEEP_UNUSED_MS : Infinity);
    for (const draft of drafts.filter(isExpired)) this.remove(draft);
    return drafts.filter((draft) => !isExpired(draft)).sort((a, b) => a.changedAt - b.changedAt);
  }
}
