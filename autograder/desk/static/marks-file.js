// The small file that `clinreg mark --merge` takes in.

import { h } from "desk/dom.js";
import { desk } from "desk/state.js";

export function downloadMarks(changes) {
  const { id, exercise, marker } = desk.listing;
  const content = JSON.stringify({ format: 1, desk: id, exercise, marker, changes });
  const download = `${exercise}-${marker}-marks.json`;
  h("a", { download, href: URL.createObjectURL(new Blob([content], { type: "application/json" })) }).click();
  return download;
}
