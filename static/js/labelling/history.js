// The history page.
import { showHeld } from "./held.js";
import { Shelf } from "./shelf.js";

showHeld(new Shelf(document.querySelector("[data-owner]").dataset.owner));
