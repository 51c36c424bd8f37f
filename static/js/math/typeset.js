// Typesets the formulas that the server marked. `katex` is the global of katex.min.js.

// `trust` stays off, so a formula cannot link or load anything. Sizes are capped, so it cannot cover the page.
const OPTIONS = { strict: "ignore", maxSize: 20, maxExpand: 1000 };

// What scrolls must be reachable by keyboard.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (!target.isConnected) scrollers.unobserve(target);
    const scrolls = target.scrollWidth > target.clientWidth || (target.matches("pre") && target.scrollHeight > target.clientHeight);
    if (scrolls) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});

/** Fetches the fonts of everyday formulas now, so that a later step waits for none. One that fails has a fallback. */
export function loadFonts() {
  const sizes = [1, 2, 3, 4].map((size) => `1em KaTeX_Size${size}`);
  const fonts = ["1em KaTeX_Main", "bold 1em KaTeX_Main", "italic 1em KaTeX_Math", "1em KaTeX_AMS", ...sizes];
  return Promise.allSettled(fonts.map((font) => document.fonts.load(font)));
}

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
  for (const box of root.querySelectorAll(".prose, .prose :is(.display, .table-scroll, figure pre)")) scrollers.observe(box);
}
