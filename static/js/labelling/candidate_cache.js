// The steps on offer at each place, and the HTML of texts that the page did not come with.
import { typeset } from "../math/typeset.js";
import { Retry, TransientError, sendJson } from "./server.js";

// Long enough for the key's result to be painted first, and for a burst of typing to make one request.
const FETCH_AFTER_MS = 120;

export class CandidateCache {
  #urls;
  #texts = new Map();
  #html;
  #asked = new Set();
  #wanted = [];
  #unrendered = new Map();
  #timer;
  /** "offline" or "signed-out" while offers that are wanted cannot be had. */
  failure = null;
  #retry = new Retry(() => this.#fetchAll());

  /** `onChange` is called when offers arrive, or `failure` changes. */
  constructor({ urls, html, firstCandidates }, onChange) {
    this.#urls = urls;
    this.#html = new Map(html);
    this.#texts.set(JSON.stringify({ path: [] }), firstCandidates);
    this.onChange = onChange;
  }

  /** `place` is `{position}` or `{path}`. */
  get(place) {
    return this.#texts.get(JSON.stringify(place));
  }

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

  /** Shows a text typeset in a `.prose` box. Until its HTML is here, a new box shows the text as it is. */
  fill(box, text) {
    if (box.shown === text) return;
    box.shown = text;
    this.#unrendered.delete(box);
    if (this.#html.has(text)) return this.#render(box, this.#html.get(text));
    if (!box.childElementCount || !text) box.textContent = text;
    if (text) this.#unrendered.set(box, text);
    this.#fetchSoon();
  }

  #render(box, html) {
    box.innerHTML = html;
    typeset(box.parentElement);
  }

  #report(failure) {
    this.failure = failure;
    this.onChange();
  }

  #fetchSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchAll(), FETCH_AFTER_MS);
  }

  #fetchAll() {
    const missing = this.#wanted.filter((place) => !this.get(place));
    if (this.failure && !missing.length) this.#report(null);
    for (const place of missing) {
      this.#fetch(this.#urls.candidates, place, ({ candidates }) => {
        for (const { text, html } of candidates) this.#html.set(text, html);
        this.#texts.set(JSON.stringify(place), candidates.map(({ text }) => text));
        this.#report(null);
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

  async #fetch(url, question, use) {
    const key = JSON.stringify(question);
    if (this.#asked.has(key)) return;
    this.#asked.add(key);
    try {
      const { ok, body } = await sendJson("POST", url, question);
      if (ok) use(body);
    } catch (error) {
      if (!(error instanceof TransientError)) throw error;
      for (const [box, text] of this.#unrendered) box.textContent = text;
      this.#retry.later();
      if (url === this.#urls.candidates) this.#report(error.kind);
    } finally {
      this.#asked.delete(key);
    }
  }
}
