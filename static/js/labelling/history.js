// The history page.
import { showUnsubmitted } from "./unsubmitted.js";
import { LocalStore } from "./local_store.js";

showUnsubmitted(new LocalStore(document.querySelector("[data-owner]").dataset.owner));
