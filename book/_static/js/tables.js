// Rearranges a table that is too wide for its place, so that no column is out of sight.
// A table of numbers is cut into parts that each repeat the row names. A table of sentences becomes a list.

import { make } from "./dom.js";

const BOXES = ".output.text_html:has(table), .pst-scrollable-table-container";
const SENTENCE_LENGTH = 30;
// A long sentence in a narrower column than this would have one or two words on each line.
const LONG_SENTENCE = 60;
const LEAST_COLUMN_PIXELS = 130;

/** For each row, the cell that covers each column. */
function grid(table) {
  const rows = [...table.rows].map(() => []);
  [...table.rows].forEach((row, top) => {
    for (const cell of row.cells) {
      let left = 0;
      while (rows[top][left]) left++;
      for (const covered of rows.slice(top, top + cell.rowSpan)) {
        for (let column = left; column < left + cell.colSpan; column++) covered[column] = cell;
      }
    }
  });
  return rows;
}

function withColumns(table, columns) {
  const part = table.cloneNode(true);
  for (const row of grid(part)) {
    for (const cell of new Set(row)) {
      const span = columns.filter((column) => row[column] === cell).length;
      if (span) cell.colSpan = span;
      else cell?.remove();
    }
  }
  for (const extra of part.querySelectorAll("colgroup")) extra.remove();
  for (const named of [part, ...part.querySelectorAll("[id]")]) named.removeAttribute("id");
  return part;
}

function inParts(table, box) {
  const rows = grid(table);
  const holdsNames = (column) =>
    rows.every((row) => row[column]?.tagName !== "TD" || !row[column].textContent.trim()) ||
    (column === 0 && table.matches(".table"));
  const fits = (columns) => {
    const trial = box.appendChild(withColumns(table, columns));
    const width = trial.offsetWidth;
    trial.remove();
    return width <= box.clientWidth;
  };
  const groups = [];
  let names = [];
  rows[0].forEach((_, column) => {
    const startsAfresh = column > 0 && holdsNames(column - 1);
    if (holdsNames(column)) names = startsAfresh ? [...names, column] : [column];
    else if (groups.length && !startsAfresh && fits([...groups.at(-1), column])) groups.at(-1).push(column);
    else groups.push([...names, column]);
  });
  // The last two columns are often the limits of an interval, so the last does not stand alone.
  const [previous, last] = groups.slice(-2);
  if (last?.length === names.length + 1 && previous.length > names.length + 2 && previous[0] === last[0]) {
    const pair = [...names, previous.at(-1), last.at(-1)];
    if (fits(pair)) groups.splice(-2, 2, previous.slice(0, -1), pair);
  }
  const parts = groups.map((columns) => withColumns(table, columns));
  for (const part of parts.slice(1)) part.caption?.remove();
  return parts;
}

function asList(table) {
  const [headings, ...rows] = grid(table);
  const content = (cell) => cell.cloneNode(true).childNodes;
  const lists = rows.map((row) => {
    const entries = row.flatMap((cell, column) => [make("dt", {}, ...content(headings[column])), make("dd", {}, ...content(cell))]);
    return make("dl", {}, ...entries);
  });
  return table.caption ? [make("p", {}, ...content(table.caption)), ...lists] : lists;
}

function arrange(box) {
  for (const earlier of box.querySelectorAll(".table-rearranged")) earlier.remove();
  for (const table of box.querySelectorAll("table")) {
    table.hidden = false;
    const cells = table.tHead ? [...table.querySelectorAll("td")] : [];
    const isCramped = cells.some((cell) => cell.textContent.length > LONG_SENTENCE && cell.offsetWidth > 0 && cell.offsetWidth < LEAST_COLUMN_PIXELS);
    if (table.offsetWidth <= box.clientWidth + 1 && !isCramped) continue;
    const hasSentences = cells.some((cell) => cell.textContent.length > SENTENCE_LENGTH);
    const parts = hasSentences ? asList(table) : inParts(table, box);
    table.after(make("div", { className: "table-rearranged" }, ...parts));
    table.hidden = true;
  }
}

export const fitTables = () => document.querySelectorAll(BOXES).forEach(arrange);

export function keepTablesFitted() {
  const widths = new WeakMap();
  const observer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (!contentRect.width || widths.get(target) === contentRect.width) continue;
      widths.set(target, contentRect.width);
      // Changing a box's height while it is being observed would be reported as an error.
      requestAnimationFrame(() => arrange(target));
    }
  });
  document.querySelectorAll(BOXES).forEach((box) => observer.observe(box));
  document.fonts.addEventListener("loadingdone", fitTables);
}
