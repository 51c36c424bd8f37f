// Gets every draft to the server. A draft is on the shelf before it is sent, and annotation/core/drafts.py makes
// sending it twice harmless.
//
// Events: "change"; and about the open draft "submitted" (detail: the reply), "conflict" (detail: the stored labels
// and version) and "reopened" (detail: why the protocol refused the submit).
import { Retry, Trouble, sendJson } from "./server.js";
import { isHeld } from "./shelf.js";

const SEND_AFTER_MS = 30;
// Typing and long traces are sent in pauses, since each request carries the whole draft.
const PAUSE_MS = 700;
const LONG_DRAFT = 50;
// Not randomUUID, which pages served over plain HTTP lack.
const WRITER = crypto.getRandomValues(new Uint32Array(3)).join("-");

/** A short stand-in for a list of labels, which is the same whether or not defaults are spelled out. */
function fingerprint(labels) {
  const fields = labels.map((label) => Object.entries(label).filter(([name, value]) => (value || name === "rating") && name !== "carried").sort());
  let hash = 0;
  for (const character of JSON.stringify(fields)) hash = (Math.imul(hash, 31) + character.codePointAt(0)) | 0;
  return hash;
}

export class Outbox extends EventTarget {
  /** The draft of the solution on the desk. */
  open = null;
  /** The kind of Trouble, while sending fails. */
  trouble = null;
  /** Drafts that the server will not take as they are, each with the reason. They stay on the shelf. */
  refused = new Map();

  #unsent = new Set();
  #inConflict = null;
  #sending = false;
  #timer;
  #retry = new Retry(() => this.#send());

  constructor(shelf) {
    super();
    this.shelf = shelf;
  }

  get state() {
    if (this.refused.size || this.#inConflict) return "refused";
    if (this.open && isHeld(this.open) && !this.open.sent) return "held";
    if (!this.#unsent.size) return "saved";
    return this.trouble ? "waiting" : "saving";
  }

  /** Opens the draft of `work`, going on from what this browser knows if that is ahead of the server's. */
  begin(work) {
    const shelved = this.shelf.all();
    const known = [...shelved, ...this.#unsent].filter((draft) => draft.assignment === work?.id);
    const ahead = known.findLast((draft) => !draft.sent) ?? known.findLast((draft) => draft.base > work.version);
    const isAhead = (draft) => draft.assignment === ahead?.assignment && draft.writer === ahead.writer;

    for (const draft of this.#unsent) if (draft.writer !== WRITER || isAhead(draft)) this.#forget(draft);
    // What closed tabs left behind.
    for (const draft of shelved) if (!draft.sent && draft.writer !== WRITER && !isAhead(draft) && !isHeld(draft)) this.#unsent.add(draft);

    this.open = null;
    if (work) {
      const { id: assignment, urls, title, labels, version, revising } = work;
      const stored = { labels, version, base: version, submit: null, sent: true, tried: [] };
      // Under a new name, because the tab that wrote it may still be open.
      this.open = { ...stored, ...ahead, assignment, urls, title, revising, writer: WRITER };
      if (ahead && (!ahead.sent || ahead.submit)) {
        this.#queue(this.open);
        if (ahead.writer !== WRITER && !this.shelf.broken) this.shelf.remove(ahead);
      }
    }
    this.#send();
    return this.open;
  }

  save(labels, { typing }) {
    this.#edit({ labels }, typing || labels.length > LONG_DRAFT ? PAUSE_MS : SEND_AFTER_MS);
  }

  /** `details` may hold a finish_reason, a report and a comment. */
  submit(details = {}) {
    this.#edit({ submit: details });
  }

  /** Ends a conflict in favour of this tab's labels. */
  overwrite(stored) {
    this.#inConflict = null;
    this.#edit({ base: stored.version, version: Math.max(this.open.version, stored.version) });
  }

  /** Ends a conflict in favour of the stored labels. */
  giveWay({ labels, version }) {
    this.discard(this.open);
    Object.assign(this.open, { labels, version, base: version, submit: null, sent: true, tried: [] });
  }

  tryAgain(draft) {
    this.refused.delete(draft);
    this.#send();
  }

  discard(draft) {
    this.#forget(draft);
    this.shelf.remove(draft);
    this.#emit("change");
  }

  #forget(draft) {
    this.#unsent.delete(draft);
    this.refused.delete(draft);
    if (this.#inConflict === draft) this.#inConflict = null;
  }

  #edit(changes, wait = SEND_AFTER_MS) {
    Object.assign(this.open, changes).version++;
    this.refused.delete(this.open);
    this.#queue(this.open);
    this.#emit("change");
    // A rating is safe on the shelf, so the next step can be painted first.
    clearTimeout(this.#timer);
    if (this.open.submit) this.#send();
    else this.#timer = setTimeout(() => this.#send(), wait);
  }

  #queue(draft) {
    this.shelf.put(Object.assign(draft, { sent: false, changedAt: Date.now() }));
    if (!isHeld(draft)) this.#unsent.add(draft);
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** One request at a time. Edits made meanwhile go together in the next. */
  async #send() {
    this.#emit("change");
    if (this.#sending) return;
    this.#sending = true;
    const failed = new Map();
    const isDue = (draft) => !failed.has(draft) && !this.refused.has(draft) && draft !== this.#inConflict;
    try {
      for (let draft; (draft = [...this.#unsent].findLast(isDue)); ) {
        try {
          await this.#deliver(draft);
        } catch (error) {
          if (!(error instanceof Trouble)) throw error;
          failed.set(draft, error.kind);
        }
      }
    } finally {
      this.#sending = false;
    }
    this.trouble = [...failed.values()][0] ?? null;
    if (this.trouble) this.#retry.later();
    else this.#retry.reset();
    this.#emit("change");
  }

  /** Whether the tab that wrote this draft is still at work on it, or has seen to it. */
  #isOutdated(draft) {
    if (draft.writer === WRITER) return false;
    const shelved = this.shelf.get(draft);
    return !shelved || shelved.sent || shelved.version !== draft.version;
  }

  #callFor(draft) {
    const { urls, submit, revising } = draft;
    if (!submit || revising) return ["PUT", revising ? urls.review : urls.draft];
    return ["POST", draft === this.open ? urls.submitAndGoOn : urls.submit];
  }

  async #deliver(draft) {
    if (this.#isOutdated(draft)) return this.#forget(draft);
    const { labels, writer, base, version, submit } = draft;
    const print = fingerprint(labels);
    if (!draft.tried.includes(print)) draft.tried.push(print);
    this.shelf.put(draft);

    const message = { labels, writer, base, version, ...submit };
    const { ok, status, body } = await sendJson(...this.#callFor(draft), message);
    if (!this.#unsent.has(draft) || this.#isOutdated(draft)) return this.#forget(draft);

    if (ok && submit) {
      Object.assign(draft, { sent: true, base: version });
    } else if (ok) {
      Object.assign(draft, { base: body.version, tried: [print] });
      // A higher version than ours may mean that the server took this write for an old one.
      if (body.version > version) draft.version = Math.max(draft.version, body.version + 1);
      draft.sent = draft.version === version;
    } else if (status === 409 && body.labels && body.version !== base && draft.tried.includes(fingerprint(body.labels))) {
      // The other writer is this same draft before a reload: its last write arrived, but the reply did not.
      Object.assign(draft, { base: body.version, version: Math.max(draft.version, body.version + 1) });
    } else if (status === 409 && body.labels && draft === this.open) {
      this.#inConflict = draft;
      this.#emit("conflict", body);
    } else if (status === 400 && submit && (draft === this.open || !draft.revising)) {
      // Alternatives may have come on offer meanwhile. The ratings are still good as a draft.
      draft.submit = null;
      if (draft === this.open) this.#emit("reopened", body.detail);
    } else if (draft.version === version) {
      this.refused.set(draft, body.detail ?? `The server answered with error ${status}.`);
    }

    this.shelf.put(draft);
    if (draft.sent || isHeld(draft)) this.#unsent.delete(draft);
    if (draft.sent && submit && draft === this.open) this.#emit("submitted", body);
  }
}
