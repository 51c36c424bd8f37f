// What tsc needs to know about these pages. They hold only HTML elements, and KaTeX is loaded as a global.

declare const katex: { render(tex: string, into: HTMLElement, options: object): void };

interface ParentNode {
  querySelector<Tag extends keyof HTMLElementTagNameMap>(selector: Tag): HTMLElementTagNameMap[Tag];
  querySelector<Found extends Element = HTMLElement>(selector: string): Found;
  querySelectorAll<Tag extends keyof HTMLElementTagNameMap>(selector: Tag): NodeListOf<HTMLElementTagNameMap[Tag]>;
  querySelectorAll<Found extends Element = HTMLElement>(selector: string): NodeListOf<Found>;
}

interface Element {
  closest(selector: string): HTMLElement;
}

interface HTMLElement {
  readonly children: HTMLCollectionOf<HTMLElement>;
  readonly firstElementChild: HTMLElement;
  readonly nextElementSibling: HTMLElement;
}

interface Document {
  readonly activeElement: HTMLElement;
}

interface UIEvent {
  readonly target: HTMLElement;
}

interface InputEvent {
  readonly target: HTMLInputElement;
}

interface SubmitEvent {
  readonly target: HTMLFormElement;
}

interface DocumentEventMap {
  "htmx:responseError": CustomEvent<{ xhr: XMLHttpRequest }>;
  "htmx:afterRequest": CustomEvent<{ successful: boolean }>;
}
