// The labelling page: joins keys and clicks to the review, the desk that shows it and the outbox that saves it.
import { loadFonts, typeset } from "../math/typeset.js";
import * as clock from "./clock.js";
import { Desk } from "./desk.js";
import { EDITS, MOVES } from "./editing.js";
import { Fields } from "./fields.js";
import { showHeld } from "./held.js";
import { Kept } from "./kept.js";
import { listenToKeys } from "./keys.js";
import { Offers } from "./offers.js";
import { Outbox } from "./outbox.js";
import { PathReview } from "./path_review.js";
import { Previous } from "./previous.js";
import { Remarks, cleaned } from "./remarks.js";
import { Retry, Trouble, fetchDesk, parseDesk, sendJson } from "./server.js";
import { Shelf } from "./shelf.js";
import { announce, askWhichRatings, clearNews, hush, showStatus, tell, tellNews } from "./status.js";
import { StepReview } from "./step_review.js";
import { TypingGuard } from "./typing.js";

const BOOK_TIME_EVERY_MS = 30_000;
const LOOK_FOR_WORK_EVERY_MS = 20_000;

const holder = document.getElementById("desk");
const { owner } = holder.firstElementChild.dataset;
const outbox = new Outbox(new Shelf(owner));
const previous = new Previous(`${owner}:${holder.dataset.home}`);
const remarks = new Remarks(outbox, (ending) => {
  if (ending) submit(ending);
  if (review) draw({ focus: !isTyping() });
});
const retryNext = new Retry(loadNext);
const guard = new TypingGuard();
const alerts = document.querySelector(".alerts");

let review = null;
let desk = null;
let fields = null;
// What a practice item answered, as HTML.
let feedback = null;
// The review's labels when Enter last asked to be pressed again.
let asked = null;
let loading = false;
let loadTrouble = null;

const isBusy = () => loading || loadTrouble !== null || Boolean(outbox.open?.submit);
const isLocked = () => isBusy() || review.work.readOnly;
const isTyping = () => document.activeElement?.matches("textarea") ?? false;

function beginReview(work, labels, { offers, kept }) {
  const sourceOf = (position) => desk.sourceOf(position);
  review = new (work.protocol.mode === "candidates" ? PathReview : StepReview)(work, labels, { offers, kept, sourceOf });
  fields = new Fields({ review, desk, remarks, guard, redraw: () => draw({ focus: false }) });
}

function openDesk() {
  const root = holder.firstElementChild;
  const work = JSON.parse(root.querySelector("#work")?.textContent ?? "null");
  leave();
  const draft = outbox.begin(work);
  review?.offers.close();
  feedback = work?.feedback ?? null;
  desk = work && new Desk(root);
  review = null;
  showHeld(outbox.shelf, work?.id);
  showSource(holder.classList.contains("show-source"));
  if (!work?.revising) previous.showOn(root.querySelector('[data-action="back"]'));
  if (work) {
    beginReview(work, draft.labels, { offers: new Offers(work, onOffers), kept: new Kept(outbox.shelf, work.id) });
    clock.newClock(work.id, draft.labels);
    review.kept.track(draft.labels);
    remarks.begin(work);
    guard.arm();
    draw();
    desk.makeRoomFor(alerts);
  } else {
    typeset(root);
    root.focus({ preventScroll: true });
  }
  drawStatus();
}

function leave() {
  clock.stop();
  outbox.bookTime();
}

function replaceDesk(root) {
  // Someone else has signed in, or this person has left the project. The whole page says which.
  if (root?.dataset.owner !== owner) return location.assign(holder.dataset.home);
  history.replaceState(null, "", holder.dataset.home);
  scrollTo(0, 0);
  holder.replaceChildren(root);
  const before = review?.work.purpose;
  openDesk();
  if (before === "screening" && review?.work.purpose === "work") tell("You are through the screening. Real work begins here.");
}

/** `unasked` is true when the page looks for work by itself. */
async function loadNext({ unasked = false } = {}) {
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
  const [before, now] = [holder, root].map((box) => box?.querySelector(".nothing-left p")?.textContent);
  if (before && now && !unasked) tell("There is nothing new yet.");
  // The same words again would only take the focus from whoever is reading them.
  if (unasked && before === now) drawStatus();
  else replaceDesk(root);
}

/** Skips or resumes, which only the server can do. Then shows whatever is now the person's work. */
async function handOver(url, message, onDone) {
  loading = true;
  try {
    await outbox.flush();
    const { ok, body } = await sendJson("POST", url, message);
    if (!ok) return tell(body.detail);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    return tell(error.kind === "offline" ? "That needs the server, which cannot be reached. Try again soon." : "Sign in again first: reload the page.");
  } finally {
    loading = false;
  }
  leave();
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
  desk.keptBox.show(fields.entries, { locked: isLocked() });
  if (focus) desk.focus();
  const explained = review.panel?.position ?? null;
  // Reading a practice item's answer is work, and waiting for the server is not.
  if (review.work.readOnly || (isBusy() && !feedback)) clock.stop();
  else clock.run(isTyping() ? explained : (review.current ?? explained));
  review.offers.want(isLocked() ? [] : review.wanted);
}

function drawStatus() {
  if (review) desk.showReport(remarks.reported);
  showStatus(outbox, outbox.trouble ?? loadTrouble ?? review?.offers.trouble, {
    onDiscard(draft) {
      outbox.discard(draft);
      if (draft === outbox.open) loadNext();
      else if (draft.body && draft.assignment === review?.work.id) location.reload();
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
  const { labels } = review;
  // A field shows the review's text only while it lacks the focus.
  if (!typing && isTyping()) document.activeElement.blur();
  const part = change();
  if (review.labels !== labels) {
    const setAside = review.kept.track(review.labels, review.typedIn);
    outbox.save(review.labels, { typing });
    guard.arm();
    const news = [review.hasDropped && "The ratings after this step were taken off. Undo brings them back.", setAside && "What you typed is kept below the steps."];
    if (news.some(Boolean)) tell(news.filter(Boolean).join(" "));
  }
  draw({ focus: !typing });
  if (part) fields.enter(part);
}

function submit(ending) {
  hush();
  clearNews();
  clock.stop();
  outbox.submit(ending);
}

/** Enter: goes on, submits, or leads to what is missing. */
function proceed() {
  const { does, words, ask, missing, stands } = review.next;
  if (does === "go on") return review.goOn();
  if (does && ask && asked !== review.labels) {
    asked = review.labels;
    return tell(ask);
  }
  if (does) return submit(stands ? remarks.standingEnding : {});
  tell(words);
  if (!missing) return review.protocol.mode === "candidates" ? undefined : review.resume();
  review.select(missing.position, missing.candidate);
  return missing.part === "alternatives" ? EDITS.alternatives(review) : missing.part;
}

function goBack() {
  const { skipped, urls } = previous.value ?? {};
  if (review?.work.revising) {
    if (review.kept.track(review.work.labels)) tell("The review is as it was. What you typed is kept with it, for when you reopen it.");
    outbox.discard(outbox.open);
    loadNext();
  } else if (skipped) {
    handOver(urls.resume, undefined, () => {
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
  handOver(urls.skip, { time: clock.asSent(clock.reading()) }, () => {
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
    guard.dismiss();
  } else if (action === "discard-kept") {
    fields.rewrite(detail, null);
    draw();
  } else if (entered && (feedback || review.work.readOnly)) {
    loadNext();
  } else if (action in MOVES) {
    // With no step below, the arrow scrolls a long one.
    if (isBusy() || (action === "down" && review.atEnd)) return false;
    edit(() => MOVES[action](review, detail));
    if (action === "resume") guard.dismiss();
  } else if (!isLocked()) {
    if (action === "skip") skip();
    else if (action === "report" || action === "give-up") remarks.open(action);
    else if (action === "put-back") edit(() => fields.putBack(detail));
    else edit(entered ? proceed : () => EDITS[action](review, detail));
  }
  return true;
}

listenToKeys(act, (event, action) => {
  const verdict = review && !isLocked() && guard.judge(event.key, action, review);
  if (verdict === "rest") event.preventDefault();
  // The browser then types the character into the field that has the focus.
  else if (verdict) fields.enter(verdict);
  return Boolean(verdict);
});

holder.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  const step = target.closest("[data-step]");
  const choice = target.closest("[data-candidate]");
  if (button) act(button.dataset.action, button.closest("[data-kept]")?.dataset.kept ?? Number(button.dataset.index));
  else if (!step || !getSelection().isCollapsed) return;
  else if (choice) act("select", [Number(step.dataset.step), Number(choice.dataset.candidate)]);
  else if (!target.closest(".panel") && (!step.ariaCurrent || desk.panel.current)) act("select", [Number(step.dataset.step)]);
});

holder.addEventListener("input", ({ target }) => {
  const text = cleaned(target.value);
  const kept = target.closest("[data-kept]");
  if (kept) fields.rewrite(kept.dataset.kept, text);
  else edit(() => (target.id === "write" ? review.write(text) : review.criticise(text)), { typing: true });
});

for (const dialog of document.querySelectorAll("dialog")) {
  // Back to the step rather than to the button that opened it, so that Enter submits.
  dialog.addEventListener("close", () => document.activeElement?.matches(".desk textarea") || desk?.focus());
}

outbox.addEventListener("change", drawStatus);
outbox.addEventListener("taken", ({ detail }) => tellNews(detail));
outbox.addEventListener("submitted", ({ detail: reply }) => {
  remarks.submitted(outbox.open.submit);
  review.kept.submitted();
  previous.value = { skipped: false, urls: review.work.urls };
  if (review.work.revising) tell(reply.version === review.work.version ? "Your review is as it was." : "Your review is changed.");
  else announce("Submitted.");
  if (reply.next) return replaceDesk(parseDesk(reply.next));
  if (!reply.feedback) return loadNext();
  feedback = reply.feedback;
  // That page shows the same answer, so a reload does not lose it.
  history.replaceState(null, "", review.work.urls.reopen);
  draw();
});
outbox.addEventListener("reopened", ({ detail: reason }) => {
  // The API counts steps from 0.
  tell(`Not submitted. ${reason.replace(/^Step (\d+)/, (_, index) => `Step ${Number(index) + 1}`)}`);
  review.offers.forget();
  draw();
});
outbox.addEventListener("conflict", async ({ detail: stored }) => {
  const choice = await askWhichRatings(review.labels, stored.labels);
  // Either way, what was typed on the other side is set aside.
  review.kept.track(stored.labels);
  if (choice === "ours") {
    review.kept.track(review.labels);
    outbox.overwrite(stored);
  } else {
    outbox.giveWay(stored);
    beginReview(review.work, stored.labels, review);
  }
  edit(() => {});
});

let activeWhenBooked = 0;
setInterval(() => {
  const { active_ms: active } = clock.reading();
  if (active !== activeWhenBooked) outbox.bookTime();
  activeWhenBooked = active;
}, BOOK_TIME_EVERY_MS);
// A phone may end a hidden page without another event.
document.addEventListener("visibilitychange", () => document.hidden && outbox.bookTime({ leaving: true }));
addEventListener("pagehide", () => outbox.bookTime({ leaving: true }));

// Not in a hidden tab, which would take a solution that nobody is there to label.
setInterval(() => holder.querySelector("[data-may-change]") && !document.hidden && loadNext({ unasked: true }), LOOK_FOR_WORK_EVERY_MS);

const makeRoom = () => desk?.makeRoomFor(alerts);
new ResizeObserver(() => requestAnimationFrame(makeRoom)).observe(alerts);

addEventListener("beforeunload", (event) => {
  if ((outbox.shelf.broken && outbox.state !== "saved") || outbox.shelf.hasUnsavedText) event.preventDefault();
});
// A page that the Back button brings out of the browser's memory may show work that is finished.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

history.scrollRestoration = "manual";
openDesk();
// Formulas change height when their fonts arrive.
loadFonts().then(() => document.activeElement?.matches(".step, .choice, .ending") && desk?.focus());
