// Requests to the server. Those that are worth repeating fail with a TransientError.

const TIMEOUT_MS = 15_000;

// Not randomUUID, which pages served over plain HTTP lack.
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class TransientError extends Error {
  /** @param {Failure} kind */
  constructor(kind) {
    super(kind);
    this.kind = kind;
  }
}

/** @param {string} url @param {RequestInit} [options] */
async function request(url, options) {
  let response, text;
  try {
    response = await fetch(url, { ...options, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    text = await response.text();
  } catch {
    throw new TransientError("offline");
  }
  const { status, type } = response;
  // A CSRF token does not outlive the sign-in. Any other 403 from the API gives its reason.
  const staleToken = status === 403 && (!text.startsWith("{") || text.includes("CSRF"));
  if (type === "opaqueredirect" || status === 401 || staleToken) throw new TransientError("signed-out");
  if (status === 507) throw new TransientError("full");
  if (status >= 500 || status === 408 || status === 429) throw new TransientError("offline");
  return { ok: response.ok, status, text };
}

/** @param {string} method @param {string} url @param {object} [body] @param {RequestInit} [options] */
export async function sendJson(method, url, body, options) {
  // Read each time, because signing in again in another tab changes it.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  const { ok, status, text } = await request(url, { ...options, method, headers, body: JSON.stringify(body) });
  try {
    return { ok, status, body: status === 204 ? {} : JSON.parse(text) };
  } catch {
    // A proxy or a captive portal answered, so nothing is known to be saved.
    throw new TransientError("offline");
  }
}

/** Why the server refused a request. @param {{ status: number, body: { detail?: string } }} reply */
export const reasonOf = ({ status, body }) => body.detail ?? `The server answered with error ${status}.`;

/** The workspace with the next solution, or null if the server answered with some other page. @param {string} url */
export async function fetchWorkspace(url) {
  const { ok, text } = await request(url);
  return parseWorkspace(ok ? text : "");
}

/** @param {string} html */
export function parseWorkspace(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.querySelector("[data-owner]");
}

/** Calls `attempt` again after a pause that grows, or at once when the network or the person comes back. */
export class Retry {
  #failures = 0;
  #timer = 0;

  /** @param {() => void} attempt */
  constructor(attempt) {
    this.attempt = attempt;
  }

  #now = () => {
    this.#stop();
    this.attempt();
  };

  #stop() {
    clearTimeout(this.#timer);
    for (const type of ["online", "focus"]) removeEventListener(type, this.#now);
  }

  later() {
    clearTimeout(this.#timer);
    for (const type of ["online", "focus"]) addEventListener(type, this.#now);
    this.#timer = setTimeout(this.#now, Math.min(5000, 250 * 2 ** this.#failures++));
  }

  reset() {
    this.#stop();
    this.#failures = 0;
  }
}
