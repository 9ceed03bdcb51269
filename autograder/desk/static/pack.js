// Stands in for the server in a marker's pack. Marks stay in this browser until they are saved as a file.

import { button, h, say } from "desk/dom.js";
import { downloadMarks } from "desk/marks-file.js";
import { sameMark } from "desk/scoring.js";
import { changed, desk, start } from "desk/state.js";
import { isKeeping, keep, kept, keptUnder } from "desk/storage.js";

const shelf = () => `pack/${desk.listing.marker}/`;
const keyOf = (question, code) => `${shelf()}marks/${question}/${code}`;
const packedMark = change => {
  const rows = start.pack.listing.questions.find(each => each.name === change.question)?.rows;
  return rows?.find(row => row.code === change.code && row.version === change.version)?.mark;
};

export async function ask(request, { question, codes, code } = {}) {
  if (request === "listing") return structuredClone(start.pack.listing);
  if (request === "notebook") return start.pack.notebooks[code];
  return Object.fromEntries(codes.map(each => [each, start.pack.answers[`${question}/${each}`]]));
}

export function begin() {}

export function send(changes) {
  for (const change of changes) keep(keyOf(change.question, change.code), { ...change, before: packedMark(change) });
  keep(`${shelf()}newer-than-file`, true);
}

/** An earlier pack of this marker's may have held other answers, whose marks are in the file but not shown. */
export const unsaved = () => keptUnder(`${shelf()}marks/`).filter(each => sameMark(each.before, packedMark(each)));
export const wouldLoseMarks = () => !isKeeping() && kept(`${shelf()}newer-than-file`);
export const stateOf = () => (isKeeping() ? "Kept in this browser" : "Not saved");

export function saveFile() {
  const file = downloadMarks(keptUnder(`${shelf()}marks/`));
  keep(`${shelf()}newer-than-file`, false);
  say(`Send ${file} to the person who gave you this pack.`);
  changed("status");
}

export function status() {
  const isNewer = kept(`${shelf()}newer-than-file`);
  return [
    isNewer !== null && h("span.badge", { class: isNewer ? "partial" : "right" }, isNewer ? "Not yet in a file" : "All in your file"),
    button("Save my marks", saveFile, { class: "primary" }),
  ];
}

export function alert() {
  const text = "This browser will not keep your marks through a reload. Press “Save my marks” before you close the page.";
  return isKeeping() ? null : h("p.alert", {}, text);
}
