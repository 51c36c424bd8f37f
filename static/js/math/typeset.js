// Typesets the formulas that the server marked. `katex` is the global of katex.min.js.

// `trust` stays off, so a formula cannot link or load anything. Sizes are capped, so it cannot cover the page.
const OPTIONS = { strict: "ignore", maxSize: 20, maxExpand: 1000 };

const SCROLLERS = ".prose, .prose :is(.display, .table-scroll, figure pre)";
// A slanted letter may stick out this far without hiding anything.
const OVERHANG = 3;

/** A box that scrolls must show that there is more, and be reachable by keyboard. @param {HTMLElement[]} boxes */
function mark(boxes) {
  const measured = boxes.map((box) => ({ box, hiddenWidth: box.scrollWidth - box.clientWidth, isTall: box.matches("pre") && box.scrollHeight > box.clientHeight }));
  for (const { box, hiddenWidth, isTall } of measured) {
    box.classList.toggle("too-wide", hiddenWidth > OVERHANG);
    if (hiddenWidth > 0 || isTall) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

/**
 * Marks them at once, for a caller that is about to measure. Otherwise it happens within a frame or two.
 * @param {ParentNode} root
 */
export const markOverflow = (root) => mark([...root.querySelectorAll(SCROLLERS)]);

const scrollers = new ResizeObserver((entries) => {
  const boxes = entries.map(({ target }) => /** @type {HTMLElement} */ (target));
  for (const box of boxes) if (!box.isConnected) scrollers.unobserve(box);
  // The mark changes a box's height, which an observer must not do.
  requestAnimationFrame(() => mark(boxes));
});
// A font can widen a formula and leave its box as it is.
document.fonts.addEventListener("loadingdone", () => markOverflow(document));

/** Fetches the fonts of everyday formulas now, so that a later step waits for none. One that fails has a fallback. */
export function loadFonts() {
  const sizes = [1, 2, 3, 4].map((size) => `1em KaTeX_Size${size}`);
  const fonts = ["1em KaTeX_Main", "bold 1em KaTeX_Main", "italic 1em KaTeX_Math", "1em KaTeX_AMS", ...sizes];
  return Promise.allSettled(fonts.map((font) => document.fonts.load(font)));
}

/** @param {ParentNode} root */
export function typeset(root) {
  for (const formula of root.querySelectorAll("[data-tex]")) {
    const { tex } = formula.dataset;
    delete formula.dataset.tex;
    try {
      const typeset = document.createElement("span");
      katex.render(tex, typeset, { ...OPTIONS, displayMode: formula.classList.contains("display") });
      // KaTeX shows a command that it does not trust in red, and drops its arguments.
      if (/\\(href|url|includegraphics|html[A-Z])/.test(tex)) throw new Error("links and images are not typeset");
      formula.replaceChildren(...typeset.childNodes);
    } catch (error) {
      formula.classList.add("unreadable");
      formula.title = `Shown as source: ${error.rawMessage ?? error.message}`;
    }
  }
  for (const box of root.querySelectorAll(SCROLLERS)) scrollers.observe(box);
}
