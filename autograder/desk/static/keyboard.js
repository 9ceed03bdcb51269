// Turns key presses into actions, and lists them.

import { h, openDialog, table } from "desk/dom.js";
import { start } from "desk/state.js";

const HELP = [
  ["1 to 9", "Tick or untick a rubric item"],
  ["A, 0", "Tick all the items, or none"],
  ["Enter", "Confirm the mark and go on. In the comment box, use Ctrl+Enter"],
  ["← →", "Go to the previous or the next answer, and confirm nothing"],
  ["C", "Write a comment. Then ↓ picks one that was used before, and Esc leaves the box"],
  ["M", "Type a mark in place of the ticks"],
  ["R", "Throw away what you have not confirmed"],
  ["F", "Flag the answer for a second look"],
  ["U", "Undo"],
  ["V", "See the student's code"],
  ["G", "Switch between the gallery and one answer at a time"],
  ["X, O, Z, S", "In the gallery: leave a plot out, open it, change the size, go to the next group"],
  ["Q", "Go to the next question"],
  ["/", "Search"],
  ...(start.pack ? [] : [["E", "Edit the rubric"], ["N", "Show or hide names"]]),
];

export function showHelp() {
  const rows = HELP.map(([keys, action]) => [h("strong", {}, keys), action]);
  openDialog("Keys", h("div", {}, table(["Key", "Action"], rows)));
}

/** `actions` gives what each key does on the screen that is showing. */
export function listen(actions) {
  document.addEventListener("keydown", event => {
    if (document.querySelector("dialog[open]") || event.isComposing || event.defaultPrevented) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Escape" || (key === "Enter" && event.target.matches("select, #search"))) return document.activeElement.blur();
    const action = isForTheDesk(event, key) && actions()[key];
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not mark answers that nobody has read.
    if (!event.repeat || key.startsWith("Arrow")) action();
  });
  // After a click, Enter should confirm the mark and not press that button again.
  document.addEventListener("click", event => event.detail && document.activeElement.matches("main button, header button") && document.activeElement.blur());
}

function isForTheDesk({ target, ctrlKey, metaKey, altKey }, key) {
  if (key === "Enter") {
    return target.matches("textarea") ? ctrlKey || metaKey : !target.matches("button, summary");
  }
  const typing = key.startsWith("Arrow") ? "textarea, select" : "textarea";
  return !(ctrlKey || metaKey || altKey || target.matches(`${typing}, input:not([type=checkbox])`));
}
