// Queues the requests that are not drafts: reports, their withdrawal, and time. Each stays in browser storage until the
// server has it, and a newer one of the same name replaces it.
import { withAge } from "./clock.js";
import { randomId, sendJson } from "./server.js";

/** @param {QueuedRequest} request */
async function call({ url, time, body, withdraw, reportId }) {
  /** @type {typeof sendJson} */
  const send = (method, to, message) => sendJson(method, to, message, { keepalive: true });
  if (time) return send("PUT", url, { time: withAge(time) });
  if (withdraw && reportId) return send("DELETE", `${url}${reportId}/`);
  // Sending the same report again makes no new one, and gives its id even if the first reply was lost.
  const made = await send("POST", url, body);
  return withdraw && made.ok ? send("DELETE", `${url}${made.body.id}/`) : made;
}

export class RequestQueue {
  /** @type {Map<string, QueuedRequest>} */
  #waiting = new Map();

  /** @param {LocalStore} store */
  constructor(store) {
    this.store = store;
  }

  /** Oldest first. */
  get all() {
    return [...this.#waiting.values()];
  }

  /** Takes over what other tabs have left behind. */
  collect() {
    for (const request of this.store.requests()) {
      if (this.#waiting.get(request.name)?.id !== request.id) this.#waiting.set(request.name, request);
    }
  }

  /** @param {QueuedRequest} request */
  add(request) {
    const added = { ...request, id: randomId(), changedAt: Date.now() };
    added.shelved = this.store.putRequest({ ...added, shelved: true });
    this.#waiting.delete(added.name);
    this.#waiting.set(added.name, added);
    return added;
  }

  /** @param {QueuedRequest} request */
  remove(request) {
    if (this.#waiting.get(request.name) === request) this.#waiting.delete(request.name);
    this.store.removeRequest(request);
  }

  /** Resolves to the server's reply if it refuses a report, which then stays in the queue. @param {QueuedRequest} request */
  async deliver(request) {
    // If storage no longer has it, another tab has sent or replaced it.
    const reply = request.shelved && !this.store.hasRequest(request) ? null : await call(request);
    if (reply && !reply.ok && !request.time) return reply;
    this.remove(request);
  }
}
