// What goes to the server apart from any draft: reports, their withdrawal, and time. Each waits on the shelf until the
// server has it, and a newer one of the same name takes its place.
import { withAge } from "./clock.js";
import { randomId, sendJson } from "./server.js";

async function call({ url, time, body, withdraw, reportId }) {
  const send = (method, to, message) => sendJson(method, to, message, { keepalive: true });
  if (time) return send("PUT", url, { time: withAge(time) });
  if (withdraw && reportId) return send("DELETE", `${url}${reportId}/`);
  // The same report again is no new one, and the reply names it, even if that to the first was lost.
  const made = await send("POST", url, body);
  return withdraw && made.ok ? send("DELETE", `${url}${made.body.id}/`) : made;
}

export class RequestQueue {
  #waiting = new Map();

  constructor(store) {
    this.store = store;
  }

  /** Oldest first. */
  get all() {
    return [...this.#waiting.values()];
  }

  /** Takes on what other tabs have left behind. */
  collect() {
    for (const request of this.store.requests()) {
      if (this.#waiting.get(request.name)?.id !== request.id) this.#waiting.set(request.name, request);
    }
  }

  /** `request` has a `name` and a `url`, and either a clock's reading as `time` or a report as `body`, maybe to `withdraw`. */
  add(request) {
    const added = { ...request, id: randomId(), changedAt: Date.now() };
    added.shelved = this.store.putRequest({ ...added, shelved: true });
    this.#waiting.delete(added.name);
    this.#waiting.set(added.name, added);
    return added;
  }

  remove(request) {
    if (this.#waiting.get(request.name) === request) this.#waiting.delete(request.name);
    this.store.removeRequest(request);
  }

  /** Resolves to the server's reason if it refuses a report, which then goes on waiting. */
  async deliver(request) {
    // Another tab has sent it, or has something newer to say.
    if (request.shelved && !this.store.hasRequest(request)) return this.remove(request);
    const reply = await call(request);
    if (reply.ok || request.time) return this.remove(request);
    return reply.body.detail ?? `The server answered with error ${reply.status}.`;
  }
}
