// What goes to the server apart from any draft: reports, their withdrawal, and time. Each waits on the shelf until the
// server has it, and a newer one of the same name takes its place.
import { asSent } from "./clock.js";
import { randomId, sendJson } from "./server.js";

async function call({ url, time, body, withdraw, reportId }) {
  const send = (method, to, message) => sendJson(method, to, message, { keepalive: true });
  if (time) return send("PUT", url, { time: asSent(time) });
  if (withdraw && reportId) return send("DELETE", `${url}${reportId}/`);
  // The same report again is no new one, and the reply names it, even if that to the first was lost.
  const made = await send("POST", url, body);
  return withdraw && made.ok ? send("DELETE", `${url}${made.body.id}/`) : made;
}

export class Errands {
  #waiting = new Map();

  constructor(shelf) {
    this.shelf = shelf;
  }

  /** Oldest first. */
  get all() {
    return [...this.#waiting.values()];
  }

  /** Takes on what other tabs have left behind. */
  collect() {
    for (const errand of this.shelf.errands()) {
      if (this.#waiting.get(errand.name)?.id !== errand.id) this.#waiting.set(errand.name, errand);
    }
  }

  /** `errand` has a `name` and a `url`, and either a clock's reading as `time` or a report as `body`, maybe to `withdraw`. */
  add(errand) {
    const added = { ...errand, id: randomId(), changedAt: Date.now() };
    added.shelved = this.shelf.putErrand({ ...added, shelved: true });
    this.#waiting.delete(added.name);
    this.#waiting.set(added.name, added);
    return added;
  }

  remove(errand) {
    if (this.#waiting.get(errand.name) === errand) this.#waiting.delete(errand.name);
    this.shelf.removeErrand(errand);
  }

  /** Resolves to the server's reason if it refuses a report, which then goes on waiting. */
  async deliver(errand) {
    // Another tab has sent it, or has something newer to say.
    if (errand.shelved && !this.shelf.hasErrand(errand)) return this.remove(errand);
    const reply = await call(errand);
    if (reply.ok || errand.time) return this.remove(errand);
    return reply.body.detail ?? `The server answered with error ${reply.status}.`;
  }
}
