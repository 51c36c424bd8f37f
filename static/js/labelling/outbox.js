// Gets every draft and errand to the server. Each is on the shelf before it is sent, and sending it twice is harmless:
// for drafts, by annotation/core/drafts.py.
//
// Events: "change"; "taken" for each submit (detail: its title and the reply); and about the open draft "submitted"
// (detail: the reply), "conflict" (detail: the stored labels and version) and "reopened" (detail: why the protocol
// refused the submit).
import { withAge, readClock } from "./clock.js";
import { RequestQueue } from "./request_queue.js";
import { sameLabels, canonicalJson } from "./protocol.js";
import { Retry, TransientError, randomId, sendJson } from "./server.js";
import { isUnsubmittedRevision } from "./local_store.js";

const SEND_AFTER_MS = 30;
// Typing and long traces are sent in pauses, since each request carries the whole draft.
const PAUSE_MS = 700;
const LONG_DRAFT = 50;
const WRITER = randomId();

/** A short stand-in for a list of labels. */
function fingerprint(labels) {
  let hash = 0;
  for (const character of canonicalJson(labels)) hash = (Math.imul(hash, 31) + character.codePointAt(0)) | 0;
  return hash;
}

export class Outbox extends EventTarget {
  /** The draft of the solution on the desk. */
  open = null;
  /** The kind of Trouble, while sending fails. */
  failure = null;
  /** Drafts and reports that the server will not take as they are, each with the reason. They stay on the shelf. */
  refused = new Map();

  #unsent = new Set();
  #inConflict = null;
  #sending = null;
  #stored;
  // The latest reading that the server has, or that an errand carries.
  #lastSentTime = null;
  #timer;
  #retry = new Retry(() => this.#send());

  constructor(store) {
    super();
    this.store = store;
    this.requests = new RequestQueue(store);
  }

  get state() {
    if (this.refused.size || this.#inConflict) return "refused";
    if (this.open && isUnsubmittedRevision(this.open) && !this.open.sent) return "unsubmitted";
    if (!this.#unsent.size && !this.#reports.length) return "saved";
    return this.failure ? "waiting" : "saving";
  }

  get #reports() {
    return this.requests.all.filter(({ time }) => !time);
  }

  /** Opens the draft of `work`, going on from what this browser knows if that is ahead of the server's. */
  begin(work) {
    this.requests.collect();
    for (const request of this.refused.keys()) if (request.name && !this.#reports.includes(request)) this.refused.delete(request);
    const storedDrafts = this.store.all();
    // A submit is never taken up as a change to the review that it made. If its reply was lost, it is sent as it was.
    const isEarlierSubmit = (draft) => work.revising && draft.submit && (draft.sent || !draft.revising);
    const ours = [...storedDrafts, ...this.#unsent].filter((draft) => draft.assignment === work?.id && !isEarlierSubmit(draft));
    if (work?.readOnly) ours.filter(isUnsubmittedRevision).forEach((draft) => this.discard(draft));
    const known = work?.readOnly ? [] : ours;
    const ahead = known.findLast((draft) => !draft.sent) ?? known.findLast((draft) => draft.base > work.version);
    const isAhead = (draft) => draft.assignment === ahead?.assignment && draft.writer === ahead.writer;

    for (const draft of this.#unsent) if (draft.writer !== WRITER || isAhead(draft)) this.#forget(draft);
    // What closed tabs left behind.
    for (const draft of storedDrafts) if (!draft.sent && draft.writer !== WRITER && !isAhead(draft) && !isUnsubmittedRevision(draft)) this.#unsent.add(draft);

    this.open = null;
    if (work) {
      const { id: assignment, urls, title, labels, version, revising } = work;
      this.#stored = { labels, version, base: version, submit: null, sent: true, tried: [] };
      // Under a new name, because the tab that wrote it may still be open.
      this.open = { ...this.#stored, ...ahead, assignment, urls, title, revising, writer: WRITER };
      if (ahead && (!ahead.sent || ahead.submit)) {
        this.#queue(this.open);
        // The next edit replaces this reading with one of the new clock.
        if (!ahead.sent) this.#queueTime(this.open, ahead.time);
        if (ahead.writer !== WRITER && !this.store.writeFailed) this.store.remove(ahead);
      }
    }
    this.#send();
    return this.open;
  }

  save(labels, { typing }) {
    if (isUnsubmittedRevision(this.open) && sameLabels(labels, this.#stored.labels)) return this.acceptStored(this.#stored);
    this.#edit({ labels }, typing || labels.length > LONG_DRAFT ? PAUSE_MS : SEND_AFTER_MS);
  }

  /** `details` may hold a finish_reason, a report and a comment. */
  submit(details = {}) {
    this.#edit({ submit: details });
  }

  /** Makes or withdraws a report on the open solution. `id` is the report's, if the page came with it. */
  report({ id, report, comment }, { withdraw = false } = {}) {
    const { assignment, urls, title } = this.open;
    const name = `report:${assignment}:${report}:${comment}`;
    for (const request of this.refused.keys()) if (request.name === name) this.refused.delete(request);
    this.requests.add({ name, assignment, title, url: urls.reports, body: { report, comment }, withdraw, reportId: id });
    this.#send();
  }

  /** Sends the time on the open solution that no write has carried. `leaving` does not wait for other requests. */
  sendTime({ leaving = false } = {}) {
    const request = this.open && this.#queueTime(this.open, readClock());
    // It is on the shelf, so the next page sees to a failure.
    if (request && leaving) this.requests.deliver(request).catch(() => {});
    else if (request) this.#send();
  }

  /** Resolves once all that waits has been tried. */
  flush() {
    return this.#send();
  }

  #queueTime({ urls }, time) {
    const isSent = time?.clock === this.#lastSentTime?.clock && time?.elapsed_ms <= this.#lastSentTime?.elapsed_ms;
    if (!time?.elapsed_ms || isSent) return null;
    this.#lastSentTime = time;
    return this.requests.add({ name: `time:${time.clock}`, url: urls.time, time });
  }

  /** Ends a conflict in favour of this tab's labels. */
  overwrite(stored) {
    this.#inConflict = null;
    this.#edit({ base: stored.version, version: Math.max(this.open.version, stored.version) });
  }

  /** Ends a conflict in favour of the stored labels. */
  acceptStored({ labels, version }) {
    this.#stored = { labels, version, base: version, submit: null, sent: true, tried: [] };
    this.discard(Object.assign(this.open, this.#stored));
  }

  tryAgain(draft) {
    this.refused.delete(draft);
    this.#send();
  }

  discard(draft) {
    this.#forget(draft);
    if (draft.name) this.requests.remove(draft);
    else this.store.remove(draft);
    this.#emit("change");
  }

  #forget(draft) {
    this.#unsent.delete(draft);
    this.refused.delete(draft);
    if (this.#inConflict === draft) this.#inConflict = null;
  }

  #edit(changes, wait = SEND_AFTER_MS) {
    Object.assign(this.open, changes, { time: readClock() }).version++;
    this.refused.delete(this.open);
    this.#queue(this.open);
    this.#emit("change");
    // A rating is safe on the shelf, so the next step can be painted first.
    clearTimeout(this.#timer);
    if (this.open.submit) this.#send();
    else this.#timer = setTimeout(() => this.#send(), wait);
  }

  #queue(draft) {
    this.store.put(Object.assign(draft, { sent: false, changedAt: Date.now() }));
    if (!isUnsubmittedRevision(draft)) this.#unsent.add(draft);
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** One request at a time. Edits made meanwhile go together in the next. */
  #send() {
    this.#emit("change");
    return (this.#sending ??= Promise.resolve().then(() => this.#sendAll()));
  }

  async #sendAll() {
    const failed = new Map();
    const isDue = (draft) => !failed.has(draft) && !this.refused.has(draft) && draft !== this.#inConflict;
    // Errands go first: what is served after a submit must heed a report, and time is booked in the order it was spent.
    const next = () => this.requests.all.find(isDue) ?? [...this.#unsent].findLast(isDue);
    try {
      for (let item; (item = next()); ) {
        try {
          await (item.name ? this.#deliverRequest(item) : this.#deliver(item));
        } catch (error) {
          if (!(error instanceof TransientError)) throw error;
          failed.set(item, error.kind);
        }
      }
    } finally {
      this.#sending = null;
    }
    this.failure = [...failed.values()][0] ?? null;
    if (this.failure) this.#retry.later();
    else this.#retry.reset();
    this.#emit("change");
  }

  /** Whether the tab that wrote this draft is still at work on it, or has seen to it. */
  #isOutdated(draft) {
    if (draft.writer === WRITER) return false;
    const stored = this.store.get(draft);
    return !stored || stored.sent || stored.version !== draft.version;
  }

  #callFor(draft) {
    const { urls, submit, revising } = draft;
    if (!submit || revising) return ["PUT", revising ? urls.review : urls.draft];
    return ["POST", draft === this.open ? urls.submitAndGoOn : urls.submit];
  }

  async #deliverRequest(request) {
    const refusal = await this.requests.deliver(request);
    if (refusal && this.#reports.includes(request)) this.refused.set(request, refusal);
  }

  async #deliver(draft) {
    if (this.#isOutdated(draft)) return this.#forget(draft);
    const { labels, writer, base, version, submit, time } = draft;
    const hash = fingerprint(labels);
    if (!draft.tried.includes(hash)) draft.tried.push(hash);
    this.store.put(draft);

    const message = { labels, writer, base, version, ...submit, time: time && withAge(time) };
    const { ok, status, body } = await sendJson(...this.#callFor(draft), message);
    // Time counts whatever becomes of the ratings.
    if (ok) this.#lastSentTime = time;
    else this.#queueTime(draft, time);
    if (ok && submit) this.#emit("taken", { title: draft.title, ...body });
    if (!this.#unsent.has(draft) || this.#isOutdated(draft)) return this.#forget(draft);

    if (ok && submit) {
      Object.assign(draft, { sent: true, base: body.version });
    } else if (ok) {
      Object.assign(draft, { base: body.version, tried: [hash] });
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

    this.store.put(draft);
    if (draft.sent || isUnsubmittedRevision(draft)) this.#unsent.delete(draft);
    if (draft.sent && submit && draft === this.open) this.#emit("submitted", body);
  }
}
