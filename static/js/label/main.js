// The labelling page: joins keys and clicks to the review, the desk that shows it and the outbox that saves it.
import { loadFonts, typeset } from "../math/typeset.js";
import { turnTo } from "./clock.js";
import { Desk } from "./desk.js";
import { EDITS, MOVES } from "./editing.js";
import { listenToKeys } from "./keys.js";
import { Offers } from "./offers.js";
import { Outbox } from "./outbox.js";
import { PathReview } from "./path_review.js";
import { Previous } from "./previous.js";
import { Remarks, cleaned } from "./remarks.js";
import { Retry, Trouble, fetchDesk, parseDesk, sendJson } from "./server.js";
import { Shelf } from "./shelf.js";
import { announce, askWhichRatings, hush, showStatus, tell } from "./status.js";
import { StepReview } from "./step_review.js";

const holder = document.getElementById("desk");
const { owner } = holder.firstElementChild.dataset;
const outbox = new Outbox(new Shelf(owner));
const previous = new Previous(`${owner}:${holder.dataset.home}`);
const remarks = new Remarks(outbox.shelf, (finishReason) => {
  if (finishReason) outbox.submit(remarks.ending(finishReason));
  draw();
});
const retryNext = new Retry(loadNext);

let review = null;
let desk = null;
// What a practice item answered, as HTML.
let feedback = null;
// The review's labels when Enter last asked to be pressed again.
let asked = null;
let loading = false;
let loadTrouble = null;

const isBusy = () => loading || loadTrouble !== null || Boolean(outbox.open?.submit);
const isLocked = () => isBusy() || review.work.readOnly;
const isTyping = () => document.activeElement?.matches("textarea") ?? false;
const reviewOf = (work, labels, offers) => new (work.protocol.mode === "candidates" ? PathReview : StepReview)(work, labels, offers);

function openDesk() {
  const root = holder.firstElementChild;
  const work = JSON.parse(root.querySelector("#work")?.textContent ?? "null");
  const draft = outbox.begin(work);
  review?.offers.close();
  feedback = null;
  review = work && reviewOf(work, draft.labels, new Offers(work, onOffers));
  desk = work && new Desk(root);
  showSource(holder.classList.contains("show-source"));
  if (!work?.revising) previous.showOn(root.querySelector('[data-action="back"]'));
  if (work) {
    remarks.begin(work);
    draw();
  } else {
    typeset(root);
    root.focus({ preventScroll: true });
  }
  drawStatus();
}

function replaceDesk(root) {
  // Someone else has signed in, or this person has left the project. The whole page says which.
  if (root?.dataset.owner !== owner) return location.assign(holder.dataset.home);
  if (review?.work.revising) history.replaceState(null, "", holder.dataset.home);
  scrollTo(0, 0);
  holder.replaceChildren(root);
  const before = review?.work.purpose;
  openDesk();
  if (before === "screening" && review?.work.purpose === "work") tell("You are through the screening. Real work begins here.");
}

async function loadNext() {
  if (loading) return;
  loading = true;
  let root;
  try {
    root = await fetchDesk(holder.dataset.next);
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
  if (!review && root?.matches(".nothing-left")) tell("There is nothing new yet.");
  replaceDesk(root);
}

/** Skips or resumes, which only the server can do. Then shows whatever is now the person's work. */
async function handOver(url, onDone) {
  loading = true;
  try {
    const { ok, body } = await sendJson("POST", url);
    if (!ok) return tell(body.detail);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    return tell(error.kind === "offline" ? "That needs the server, which cannot be reached. Try again soon." : "Sign in again first: reload the page.");
  } finally {
    loading = false;
  }
  onDone();
  loadNext();
}

function onOffers() {
  const waited = review.protocol.mode === "candidates" && !desk.panel.current && document.activeElement?.matches(".step");
  if (!feedback) draw({ focus: waited });
  drawStatus();
}

function draw({ focus = true } = {}) {
  desk.show(review, { locked: isLocked(), feedback });
  desk.showReport(remarks.isReported);
  if (focus) desk.focus();
  const explained = review.panel?.position ?? null;
  turnTo(isTyping() ? explained : (review.current ?? explained));
  review.offers.want(isLocked() ? [] : review.wanted);
}

function drawStatus() {
  showStatus(outbox, outbox.trouble ?? loadTrouble ?? review?.offers.trouble, {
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

function showDialog(id) {
  const dialog = document.getElementById(id);
  typeset(dialog);
  dialog.showModal();
}

/** Runs a change to the review, saves what it changed and shows it. */
function edit(change, { typing = false } = {}) {
  const { labels, lastPosition } = review;
  // A field shows the review's text only while it lacks the focus.
  if (!typing && isTyping()) document.activeElement.blur();
  const part = change();
  if (review.labels !== labels) outbox.save(review.labels, { typing });
  if (review.lastPosition < lastPosition && review.hasDropped) tell("The ratings after this step were taken off. Undo brings them back.");
  draw({ focus: !typing });
  if (!part) return;
  desk.panel.enter(part);
  draw({ focus: false });
  desk.reveal(desk.panel.root.querySelector(`[data-part="${part}"]`));
}

/** Enter: goes on, submits, or leads to what is missing. */
function proceed() {
  const { does, words, ask, missing } = review.next;
  if (does === "go on") return review.goOn();
  if (does && ask && asked !== review.labels) {
    asked = review.labels;
    return tell(ask);
  }
  if (does) {
    hush();
    return outbox.submit(remarks.ending(null));
  }
  tell(words);
  if (!missing) return review.protocol.mode === "candidates" ? undefined : review.resume();
  review.select(missing.position, missing.candidate);
  return missing.part === "alternatives" ? EDITS.alternatives(review) : missing.part;
}

function goBack() {
  const { skipped, urls } = previous.value ?? {};
  if (review?.work.revising) {
    outbox.discard(outbox.open);
    remarks.forget();
    loadNext();
  } else if (skipped) {
    handOver(urls.resume, () => {
      previous.value = null;
      hush();
    });
  } else if (urls) {
    location.assign(urls.reopen);
  }
}

function skip() {
  const { urls, revising } = review.work;
  if (revising) return;
  handOver(urls.skip, () => {
    previous.value = { skipped: true, urls };
    tell("Skipped. “Undo skip” (B) takes it back.");
  });
}

function act(action, detail) {
  const entered = action === "submit" || action === "confirm";
  if (action === "help" || action === "guidelines") {
    showDialog(action);
  } else if (action === "history") {
    location.assign(holder.dataset.history);
  } else if (action === "source") {
    showSource(!holder.classList.contains("show-source"));
    desk?.focus();
  } else if (action === "back") {
    if (!isBusy()) goBack();
  } else if (!review) {
    // A second Enter that was meant for Submit must not acknowledge guidelines unread.
    const acknowledgement = holder.querySelector("form");
    if (acknowledgement && action === "confirm") acknowledgement.requestSubmit();
    else if (!acknowledgement && (entered || action === "next")) loadNext();
    else return false;
  } else if (action === "leave-field") {
    edit(() => {});
  } else if (entered && (feedback || review.work.readOnly)) {
    loadNext();
  } else if (action in MOVES) {
    // With no step below, the arrow scrolls a long one.
    if (isBusy() || (action === "down" && review.atEnd)) return false;
    edit(() => MOVES[action](review, detail));
  } else if (!isLocked()) {
    if (action === "skip") skip();
    else if (action === "report" || action === "give-up") remarks.open(action);
    else edit(entered ? proceed : () => EDITS[action](review, detail, desk));
  }
  return true;
}

listenToKeys(act);

holder.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  const step = target.closest("[data-step]");
  const choice = target.closest("[data-candidate]");
  if (button) act(button.dataset.action, Number(button.dataset.index));
  else if (!step || !getSelection().isCollapsed) return;
  else if (choice) act("select", [Number(step.dataset.step), Number(choice.dataset.candidate)]);
  else if (!target.closest(".panel") && (!step.ariaCurrent || desk.panel.current)) act("select", [Number(step.dataset.step)]);
});

holder.addEventListener("input", ({ target }) => {
  const text = cleaned(target.value);
  edit(() => (target.id === "write" ? review.write(text) : review.criticise(text)), { typing: true });
});

for (const dialog of document.querySelectorAll("dialog")) {
  // Back to the step rather than to the button that opened it, so that Enter submits.
  dialog.addEventListener("close", () => document.activeElement?.matches(".panel textarea") || desk?.focus());
}

outbox.addEventListener("change", drawStatus);
outbox.addEventListener("submitted", ({ detail: reply }) => {
  remarks.forget();
  previous.value = { skipped: false, urls: review.work.urls };
  if (review.work.revising) tell("Your review is changed.");
  else announce("Submitted.");
  if (reply.next) return replaceDesk(parseDesk(reply.next));
  if (!reply.feedback) return loadNext();
  feedback = reply.feedback;
  draw();
});
outbox.addEventListener("reopened", ({ detail: reason }) => {
  // The API counts steps from 0.
  tell(`Not submitted. ${reason.replace(/^Step (\d+)/, (_, index) => `Step ${Number(index) + 1}`)}`);
  review.offers.forget();
  draw();
});
outbox.addEventListener("conflict", async ({ detail: stored }) => {
  if ((await askWhichRatings(review.labels, stored.labels)) === "ours") return outbox.overwrite(stored);
  outbox.giveWay(stored);
  review = reviewOf(review.work, stored.labels, review.offers);
  edit(() => {});
});

addEventListener("beforeunload", (event) => {
  if (outbox.shelf.broken && outbox.state !== "saved") event.preventDefault();
});
// A page that the Back button brings out of the browser's memory may show work that is finished.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

history.scrollRestoration = "manual";
openDesk();
// Formulas change height when their fonts arrive.
loadFonts().then(() => document.activeElement?.matches(".step, .choice, .ending") && desk?.focus());
