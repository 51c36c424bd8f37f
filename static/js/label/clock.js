// Time on each step. Elapsed time runs always, because people also work on paper. Active time runs while the page
// is visible, and for at most a minute after the last sign of life.

const IDLE_MS = 60_000;
const KEY = "labelapp:clock";

let spent = {};
let assignment = null;
let position = null;
let countedUntil = Date.now();
let lastInput = Date.now();
let visible = !document.hidden;

function count() {
  const now = Date.now();
  if (position !== null) {
    const times = (spent[position] ??= { elapsed_ms: 0, active_ms: 0 });
    times.elapsed_ms += Math.max(0, now - countedUntil);
    if (visible) times.active_ms += Math.max(0, Math.min(now, lastInput + IDLE_MS) - countedUntil);
  }
  countedUntil = now;
}

export function startClock(id, labels) {
  assignment = id;
  position = null;
  lastInput = Date.now();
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

/** From now on, time goes to this step, or with null to none. */
export function turnTo(step) {
  count();
  position = step;
}

export function timesOf(step) {
  count();
  return { ...spent[step] };
}

function noteLife() {
  count();
  lastInput = Date.now();
  visible = !document.hidden;
}

for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "visibilitychange"]) {
  document.addEventListener(type, noteLife, { capture: true, passive: true });
}

addEventListener("pagehide", () => {
  count();
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ assignment, spent }));
  } catch {
    // As above.
  }
});
