// The labelling page: joins keys and clicks to the review, the desk that shows it and the outbox that saves it.
import { loadFonts, typeset } from "../math/typeset.js";
import { Desk } from "./desk.js";
import { listenToKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { RATINGS } from "./protocol.js";
import { Review } from "./review.js";
import { Retry, Trouble, fetchDesk } from "./server.js";
import { Shelf } from "./shelf.js";
import { announce, askWhichRatings, showStatus, tell } from "./status.js";

const holder = document.getElementById("desk");
const { owner } = holder.firstElementChild.dataset;
const outbox = new Outbox(new Shelf(owner));
const retryNext = new Retry(loadNext);

let review = null;
let desk = null;
let loading = false;
let loadTrouble = null;

const isLocked = () => loading || loadTrouble !== null || Boolean(outbox.open?.submit);

function openDesk() {
  const root = holder.firstElementChild;
  const work = JSON.parse(root.querySelector("#work")?.textContent ?? "null");
  const draft = outbox.begin(work);
  review = work && new Review(work, draft.labels);
  desk = work && new Desk(root);
  showSource(holder.classList.contains("show-source"));
  scrollTo(0, 0);
  if (work) draw();
  else root.focus();
  drawStatus();
}

async function loadNext() {
  if (loading) return;
  loading = true;
  try {
    const root = await fetchDesk(holder.dataset.next);
    // Someone else has signed in, or this person has left the project. The whole page says which.
    if (root?.dataset.owner !== owner) return location.reload();
    if (!review && !root.querySelector("#work")) tell("There is nothing new yet.");
    holder.replaceChildren(root);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    loadTrouble = error.kind;
    retryNext.later();
    return drawStatus();
  } finally {
    loading = false;
  }
  loadTrouble = null;
  retryNext.reset();
  openDesk();
}

function draw() {
  desk.show(review, { locked: isLocked() });
  desk.focus();
}

function drawStatus() {
  showStatus(outbox, outbox.trouble ?? loadTrouble, {
    onDiscard(draft) {
      outbox.discard(draft);
      if (draft === outbox.open) loadNext();
    },
  });
}

function showSource(shown) {
  holder.classList.toggle("show-source", shown);
  holder.querySelector('[data-action="source"]')?.setAttribute("aria-pressed", shown);
}

function rate(name) {
  const { current, labels } = review;
  if (current === null) return;
  review.rate(RATINGS[name]);
  outbox.save(review.labels);
  announce(`Step ${current + 1} is ${name}.`);
  if (review.labels.length < labels.length) tell("The ratings after this error were taken off. Undo brings them back.");
}

const REVIEW_ACTIONS = {
  positive: rate,
  neutral: rate,
  negative: rate,
  up: () => review.move(-1),
  down: () => review.move(1),
  resume: () => review.resume(),
  undo() {
    if (!review.canUndo) return;
    review.undo();
    outbox.save(review.labels);
    announce("Undone.");
  },
  submit() {
    review.resume();
    if (review.frontier === null) outbox.submit();
    else tell(`Rate step ${review.frontier + 1} before you submit.`);
  },
};

function act(action) {
  if (action === "help" || action === "guidelines") {
    const dialog = document.getElementById(action);
    typeset(dialog);
    dialog.showModal();
  } else if (action === "source") {
    showSource(!holder.classList.contains("show-source"));
    desk?.focus();
  } else if (!review) {
    if (action !== "submit" && action !== "next") return false;
    loadNext();
  } else if (!isLocked()) {
    // With no step below, the arrow scrolls a long one.
    if (action === "down" && review.current === review.frontier) return false;
    REVIEW_ACTIONS[action](action);
    draw();
  }
  return true;
}

listenToKeys(act);

holder.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  const step = target.closest("[data-step]:not([aria-current])");
  if (action) {
    act(action);
  } else if (step && !isLocked() && getSelection().isCollapsed) {
    review.select(Number(step.dataset.step));
    draw();
  }
});

for (const dialog of document.querySelectorAll("dialog")) {
  // Back to the step rather than to the button that opened it, so that Enter submits.
  dialog.addEventListener("close", () => desk?.focus());
}

outbox.addEventListener("change", drawStatus);
outbox.addEventListener("submitted", () => {
  announce("Submitted.");
  loadNext();
});
outbox.addEventListener("reopened", () => {
  tell("The project’s rules have changed, so this solution is not finished yet. Your ratings are kept.");
  loadNext();
});
outbox.addEventListener("conflict", async ({ detail: stored }) => {
  if ((await askWhichRatings(review.labels, stored.labels)) === "ours") return outbox.overwrite(stored);
  outbox.giveWay(stored);
  review = new Review(review.work, stored.labels);
  draw();
});

addEventListener("beforeunload", (event) => {
  if (outbox.shelf.broken && outbox.state !== "saved") event.preventDefault();
});

history.scrollRestoration = "manual";
openDesk();
// Formulas change height when their fonts arrive.
loadFonts().then(() => desk?.focus());
