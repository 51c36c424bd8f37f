// The history page.

import { LocalStore } from "./local_store.js";
import { showUnsubmitted } from "./unsubmitted.js";

showUnsubmitted(new LocalStore(document.querySelector("[data-owner]").dataset.owner));
