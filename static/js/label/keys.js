// Keys go by physical position, so they work on any layout. The character printed on a key works too.

const BY_POSITION = {
  Digit1: "positive",
  Digit2: "neutral",
  Digit3: "negative",
  KeyG: "guidelines",
  KeyS: "source",
};
const BY_NAME = {
  1: "positive",
  2: "neutral",
  3: "negative",
  g: "guidelines",
  s: "source",
  "?": "help",
  backspace: "undo",
  enter: "submit",
  arrowup: "up",
  arrowdown: "down",
  escape: "resume",
};

function actionOf({ code, key = "", shiftKey, target }) {
  if (target.closest("textarea, select, input, [contenteditable]")) return null;
  const action = code === "Slash" && shiftKey ? "help" : (BY_POSITION[code] ?? BY_NAME[key.toLowerCase()]);
  // Enter presses a focused control, and arrows scroll a focused box.
  if (action === "submit" && target.closest("a, button, summary")) return null;
  if ((action === "up" || action === "down") && target.matches('[tabindex="0"]')) return null;
  return action;
}

/** `act(name)` returns false for an action that it leaves to the browser. */
export function listenToKeys(act) {
  const dialogs = [...document.querySelectorAll("dialog")];
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const action = actionOf(event);
    if (!action) return;
    const dialog = dialogs.find(({ open }) => open);
    // A key that is held down must not rate steps that nobody has read.
    if (event.repeat && action !== "up" && action !== "down") event.preventDefault();
    else if (dialog?.id === action) dialog.close();
    else if (!dialog && act(action) !== false) event.preventDefault();
  });
}
