// Which answers the marker is going through. The list stays fixed, so that one can step back to a marked answer.

import { h, select } from "desk/dom.js";
import { isSummarised } from "desk/marking.js";
import { isSettled, scoreOf } from "desk/scoring.js";
import { desk, go, question } from "desk/state.js";

let filter = "unmarked";
let search = "";
let queue = { of: "", codes: [] };

function filters(asked) {
  const byItem = asked.items.flatMap((item, at) => [
    [`with-${item.id}`, `Earned item ${at + 1}`, mark => mark.ticks?.includes(item.id)],
    [`without-${item.id}`, `Missed item ${at + 1}`, mark => mark.ticks && !mark.ticks.includes(item.id)],
  ]);
  return [
    ["unmarked", "To mark", mark => !isSettled(mark)],
    ["all", "All answers", () => true],
    ["flagged", "Flagged", mark => mark.flagged],
    ["outdated", "Changed or disputed", mark => mark.outdated],
    ["marked", "Marked", isSettled],
    ["zero", "No points", mark => scoreOf(asked, mark) === 0],
    ["commented", "With a comment", mark => mark.comment],
    ...byItem,
  ];
}

function fitting(asked) {
  const [, , fits] = filters(asked).find(([name]) => name === filter) ?? filters(asked)[0];
  const words = search.trim().toLowerCase();
  const has = row => [row.code, row.text, row.mark.comment, desk.names?.[row.code]].join("\n").toLowerCase().includes(words);
  return row => fits(row.mark) && (!words || has(row));
}

/** The rows in order. The one that is open is among them, whether or not it fits the filter. */
export function queued() {
  const asked = question();
  const of = [asked.name, filter, search, search && isSummarised()].join("/");
  if (!asked.byCode.has(desk.code)) desk.code = "";
  if (queue.of !== of || !queue.codes.includes(desk.code)) {
    const fits = fitting(asked);
    queue = { of, codes: asked.rows.filter(row => fits(row) || row.code === desk.code).map(row => row.code) };
  }
  desk.code ||= queue.codes[0] ?? "";
  return queue.codes.map(code => asked.byCode.get(code)).filter(Boolean);
}

export function step(by) {
  const rows = queued();
  const next = rows[rows.findIndex(row => row.code === desk.code) + by];
  if (next) go({ code: next.code });
}

/** After a mark is confirmed. Answers that were skipped come round again at the end. */
export function advance() {
  const rows = queued();
  const at = rows.findIndex(row => row.code === desk.code);
  const next = rows.slice(at + 1).find(fitting(question()));
  if (!next && filter !== "unmarked") showOnly("unmarked");
  else go({ code: next?.code ?? "" });
}

export function showOnly(name) {
  filter = name;
  search = "";
  go({ code: "" });
}

export const isFiltered = () => filter !== "unmarked" || search !== "";

export function filterTools() {
  const asked = question();
  const options = filters(asked).map(([name, label, fits]) => [name, `${label} (${asked.rows.filter(row => fits(row.mark)).length})`]);
  const oninput = event => {
    search = event.target.value;
    if (filter === "unmarked") filter = "all";
    go({ code: "" });
  };
  return [
    select("Which answers", "filter", options, filter, showOnly),
    h("input", { id: "search", type: "search", "aria-label": "Search the answers", placeholder: "Search  /", value: search, oninput }),
  ];
}
