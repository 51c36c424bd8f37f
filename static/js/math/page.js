// Typesets a whole page, and whatever htmx adds to it.
import { typeset } from "./typeset.js";

typeset(document);
document.addEventListener("htmx:afterSwap", () => typeset(document));
