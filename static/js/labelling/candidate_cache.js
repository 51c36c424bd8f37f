// Fetches and keeps the candidate steps at each place, and the HTML of texts that the page did not come with.
import { typeset } from "../math/typeset.js";
import { Retry, sendJson, TransientError } from "./server.js";

// Long enough for the key's result to be painted first, and for a burst of typing to make one request.
const FETCH_AFTER_MS = 120;

export class CandidateCache {
  #urls;
  /** @type {Map<string, string[]>} */
  #texts = new Map();
  #html;
  #inFlight = new Set();
  /** @type {CandidatePlace[]} */
  #wanted = [];
  /** @type {Map<HTMLElement, string>} */
  #unrendered = new Map();
  #timer = 0;
  /** The text that each box shows. @type {WeakMap<HTMLElement, string>} */
  #shown = new WeakMap();
  /** Set while wanted candidates cannot be fetched. @type {Failure | null} */
  failure = null;
  #retry = new Retry(() => this.#fetchAll());

  /** `onChange` is called when candidates arrive, or `failure` changes. @param {Work} work @param {() => void} onChange */
  constructor({ urls, html, firstCandidates }, onChange) {
    this.#urls = urls;
    this.#html = new Map(html);
    this.#texts.set(JSON.stringify({ path: [] }), firstCandidates);
    this.onChange = onChange;
  }

  /** @param {CandidatePlace} place */
  get(place) {
    return this.#texts.get(JSON.stringify(place));
  }

  /** @param {CandidatePlace[]} places */
  want(places) {
    this.#wanted = places;
    this.#fetchSoon();
  }

  forget() {
    this.#texts.clear();
  }

  close() {
    this.#wanted = [];
    this.#unrendered.clear();
    this.onChange = () => {};
  }

  /**
   * Typesets a text in a `.prose` box, which shows it plain until its HTML is here. Returns whether the text is new.
   * @param {HTMLElement} box @param {string} text
   */
  fill(box, text) {
    if (this.#shown.get(box) === text) return false;
    this.#shown.set(box, text);
    this.#unrendered.delete(box);
    if (this.#html.has(text)) {
      this.#render(box, this.#html.get(text));
    } else {
      if (!box.childElementCount || !text) box.textContent = text;
      if (text) this.#unrendered.set(box, text);
      this.#fetchSoon();
    }
    return true;
  }

  /** @param {HTMLElement} box @param {string} html */
  #render(box, html) {
    box.innerHTML = html;
    typeset(box.parentElement);
  }

  /** @param {Failure} failure */
  #setFailure(failure) {
    this.failure = failure;
    this.onChange();
  }

  #fetchSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchAll(), FETCH_AFTER_MS);
  }

  #fetchAll() {
    const missing = this.#wanted.filter((place) => !this.get(place));
    if (this.failure && !missing.length) this.#setFailure(null);
    for (const place of missing) {
      this.#fetch(this.#urls.candidates, place, (/** @type {{ candidates: { text: string, html: string }[] }} */ { candidates }) => {
        for (const { text, html } of candidates) this.#html.set(text, html);
        this.#texts.set(JSON.stringify(place), candidates.map(({ text }) => text));
        this.#setFailure(null);
      });
    }
    for (const text of this.#unrendered.values()) {
      this.#fetch(this.#urls.preview, { text }, ({ html }) => {
        this.#html.set(text, html);
        for (const [box] of [...this.#unrendered].filter(([, waiting]) => waiting === text)) {
          this.#unrendered.delete(box);
          this.#render(box, html);
        }
      });
    }
  }

  /** @param {string} url @param {object} query @param {(body: any) => void} use */
  async #fetch(url, query, use) {
    const key = JSON.stringify(query);
    if (this.#inFlight.has(key)) return;
    this.#inFlight.add(key);
    try {
      const { ok, body } = await sendJson("POST", url, query);
      if (ok) use(body);
    } catch (error) {
      if (!(error instanceof TransientError)) throw error;
      for (const [box, text] of this.#unrendered) box.textContent = text;
      this.#retry.later();
      if (url === this.#urls.candidates) this.#setFailure(error.kind);
    } finally {
      this.#inFlight.delete(key);
    }
  }
}
