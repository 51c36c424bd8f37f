// Measures the time on the open solution and on each of its steps. Elapsed time always runs, because people also work
// on paper. Active time runs while the page is visible, and for at most a minute after the last input.
import { randomId } from "./server.js";

const IDLE_MS = 60_000;
const KEY = "labelapp:clock";

/** All time since this solution was opened in this tab. `at` is when it last counted. @type {ClockReading} */
let total = null;
let running = false;
/** @type {Record<number, Times>} */
let spent = {};
/** @type {number} */
let assignment = null;
/** @type {number | null} */
let position = null;
let countedUntil = Date.now();
let lastInput = Date.now();
let visible = !document.hidden;

function count() {
  const now = Date.now();
  if (running) {
    if (position !== null) spent[position] ??= { elapsed_ms: 0, active_ms: 0 };
    for (const times of position === null ? [total] : [total, spent[position]]) {
      times.elapsed_ms += Math.max(0, now - countedUntil);
      if (visible) times.active_ms += Math.max(0, Math.min(now, lastInput + IDLE_MS) - countedUntil);
    }
    total.at = now;
  }
  countedUntil = now;
}

/** Sets a new clock to zero. It does not count until `run` is called. @param {number} id @param {Label[]} labels */
export function newClock(id, labels) {
  assignment = id;
  running = false;
  total = { clock: randomId(), elapsed_ms: 0, active_ms: 0, at: Date.now() };
  spent = {};
  // A step's time is kept on its first label.
  for (const label of labels.filter(({ candidate }) => !candidate)) spent[label.position] = { elapsed_ms: label.elapsed_ms ?? 0, active_ms: label.active_ms ?? 0 };
  try {
    // The time on a step that was not yet rated survives a reload.
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    sessionStorage.removeItem(KEY);
    if (kept?.assignment === id) spent = { ...kept.spent, ...spent };
  } catch {
    // Without storage, that step's time starts again.
  }
}

/** From now on, time goes to the solution and to this step, or with null to the solution alone. @param {number} step */
export function run(step) {
  count();
  [running, position] = [true, step];
}

export function stop() {
  count();
  running = false;
}

/** @param {number} step */
export function timesOf(step) {
  count();
  return { ...spent[step] };
}

export function readClock() {
  count();
  return { ...total };
}

/**
 * A reading as the server takes it. Its age lets the server count a late reading on the right day.
 * @param {ClockReading} reading
 */
export const withAge = ({ at, ...time }) => ({ ...time, ago_ms: Math.max(0, Date.now() - at) });

function noteActivity() {
  count();
  lastInput = Date.now();
  visible = !document.hidden;
}

for (const type of ["keydown", "input", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
  document.addEventListener(type, noteActivity, { capture: true, passive: true });
}

addEventListener("pagehide", () => {
  count();
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ assignment, spent }));
  } catch {
    // Without storage, the current step's time starts again after a reload.
  }
});
