// Answers that are alike, confirmed a page at a time. Only what is on the page gets the mark.

import { commentBox, focusComment } from "desk/comments.js";
import { button, counted, h, say } from "desk/dom.js";
import { answerTo, want } from "desk/loading.js";
import { give, isSummarised } from "desk/marking.js";
import { nextQuestion, prompt, questionBar, toMark } from "desk/questions.js";
import { rubricKeys, rubricPanel } from "desk/rubric.js";
import { outOf, points, suggestedTicks } from "desk/scoring.js";
import { changed, desk, go, question, shortCode } from "desk/state.js";
import { keep, kept } from "desk/storage.js";
import { answerBody, picture } from "desk/work.js";

const TITLES = { blank: "Blank answers", identical: "Identical answers", findings: "Same findings", unchecked: "Not checked" };
const SIZES = [6, 12, 2];
const IDENTICAL_AT_ONCE = 30;
/** Left out of the page that is showing, and then left for the screen that shows one answer at a time. */
const leftOut = new Set();
const setAside = new Set();
let size = innerWidth >= 1700 ? 12 : 6;
let groupName = "";
let cursor = 0;

const kindOf = group => group.split(" ")[0];
const placeOf = row => `${question().name}/${row.code}`;

function groups(asked) {
  const found = new Map();
  for (const row of toMark(asked)) {
    const needsOwnLook = row.mark.outdated || row.mark.flagged || row.returned.length || setAside.has(placeOf(row));
    if (!needsOwnLook) (found.get(row.group) ?? found.set(row.group, []).get(row.group)).push(row);
  }
  const worthShowing = ([name, rows]) => rows.length > 1 || kindOf(name) !== "identical";
  return [...found].filter(worthShowing).sort((one, other) => other[1].length - one[1].length);
}

function page() {
  const asked = question();
  const all = asked && isSummarised() ? groups(asked) : [];
  if (!all.length) return { asked, all };
  const [name, members] = all.find(([each]) => each === groupName) ?? all[0];
  groupName = name;
  const kind = kindOf(name);
  let rows = members.slice(0, { blank: members.length, identical: IDENTICAL_AT_ONCE }[kind] ?? size);
  const shown = kind === "blank" ? rows.slice(0, 1) : rows;
  const following = [...members.slice(rows.length), ...all.flatMap(([other, theirs]) => (other === name ? [] : theirs.slice(0, size)))];
  want(asked, shown, following.slice(0, 2 * size));
  if (!shown.every(row => answerTo(asked, row))) return { asked, all };
  const answer = answerTo(asked, rows[0]);
  // The same sentence can be right on one student's data and wrong on another's.
  const verdicts = each => JSON.stringify([each.numbers?.map(number => number.tone), suggestedTicks(asked, each)]);
  if (kind === "identical") rows = rows.filter(row => verdicts(answerTo(asked, row)) === verdicts(answer));
  const key = `draft/${desk.listing.marker}/${asked.name}/${name}/${verdicts(answer)}`;
  const choice = { ticks: suggestedTicks(asked, answer), comment: "", ...kept(key) };
  const note = news => keep(key, { ...kept(key), ...news });
  const choose = news => {
    note(news);
    changed();
  };
  cursor = Math.min(cursor, rows.length - 1);
  const chosen = rows.filter(row => !leftOut.has(placeOf(row)));
  return { asked, all, members, kind, rows, chosen, answer, choice, note, choose, isPlots: kind === "findings" || kind === "unchecked" };
}

function confirm() {
  const { asked, rows, chosen, choice } = page();
  if (chosen.length && !choice.ticks) return say("Tick an item first, or press 0 if none is earned.");
  const comment = row => [row.mark.comment, choice.comment.trim()].filter(Boolean).join("\n\n");
  if (chosen.length) give(asked, chosen.map(row => [row, { ticks: choice.ticks, typed: null, comment: comment(row) }]), "gallery");
  for (const row of rows) if (leftOut.delete(placeOf(row))) setAside.add(placeOf(row));
  cursor = 0;
  document.activeElement.blur();
  changed();
}

export function returnTo(row) {
  groupName = row.group;
}

function toggle(row) {
  if (!leftOut.delete(placeOf(row))) leftOut.add(placeOf(row));
  changed();
}

export function keys() {
  const { asked, all, rows, choice, choose, isPlots } = page();
  if (!rows) return { q: nextQuestion };
  const act = change => () => {
    change();
    changed();
  };
  const move = by => act(() => (cursor = Math.min(rows.length - 1, Math.max(0, cursor + by))));
  const across = columns(rows.length);
  return {
    ...rubricKeys(asked, choice, choose),
    Enter: confirm,
    c: focusComment,
    q: nextQuestion,
    s: act(() => (groupName = all[(all.findIndex(([name]) => name === groupName) + 1) % all.length][0])),
    o: () => go({ screen: "answers", code: rows[cursor].code }),
    ...(isPlots && {
      ArrowRight: move(1), ArrowLeft: move(-1), ArrowDown: move(across), ArrowUp: move(-across),
      x: () => toggle(rows[cursor]),
      z: act(() => (size = SIZES[(SIZES.indexOf(size) + 1) % SIZES.length])),
    }),
  };
}

const columns = count => (count > 6 ? 4 : count > 4 ? 3 : Math.min(count, 2));

export function view() {
  const { asked, all, members, kind, rows, chosen, answer, choice, note, choose, isPlots } = page();
  if (!asked) return h("p.empty", {}, "This exercise has nothing to mark by hand.");
  if (!isSummarised()) return [questionBar(), h("p.empty", {}, "Sorting the answers…")];
  if (!all.length) return [questionBar(), nothingAlike(asked)];
  if (!rows) return [questionBar(), h("p.empty", {}, "Fetching the answers…")];
  const press = keys();
  const mark = choice.ticks ? outOf(asked, choice) : `– of ${points(asked.points)}`;
  return [questionBar(), h("div.columns", { "data-code": rows[0].code },
    h("div.stage", {},
      prompt(asked),
      h("section.sheet", { "aria-label": "The answers" },
        h("div.bar", {},
          h("h2", {}, TITLES[kind]), h("span.muted", {}, `${rows.length} of ${members.length}`), h("span.gap"),
          isPlots && button("Leave out", press.x, { key: "X" }),
          button("Open", press.o, { key: "O" }),
          isPlots && button("Size", press.z, { key: "Z" }),
          all.length > 1 && button(`Next group (${all.length - 1})`, press.s, { id: "next-group", key: "S" })),
        isPlots
          ? h("ul.bare.tiles", { style: `--across: ${columns(rows.length)}` }, rows.map((row, at) => tile(asked, row, at)))
          : h("div.body", { tabindex: 0, role: "group", "aria-label": "What the students handed in" },
            answerBody(asked, { ...answer, values: [] }, rows[0].code),
            h("p.muted.small", {}, rows.slice(0, 60).map(row => desk.names?.[row.code] ?? shortCode(row.code)).join(", "), rows.length > 60 && "…")))),
    h("section.side", { "aria-label": "Your mark" },
      h("div.body", {}, rubricPanel(asked, answer, choice, choose), commentBox(asked, choice.comment, comment => note({ comment }))),
      h("div.foot.bar", {},
        h("span.score", {}, mark), h("span.gap"),
        button(chosen.length ? `Confirm ${counted(chosen.length, "answer")}` : "Go on", confirm, { id: "confirm", key: "Enter", class: "primary" }))))];
}

function tile(asked, row, at) {
  const { pictures, remarks } = answerTo(asked, row);
  const isIn = !leftOut.has(placeOf(row));
  const onchange = () => {
    cursor = at;
    toggle(row);
  };
  return h("li", {}, h("label.tile", { class: `${at === cursor ? "cursor" : ""} ${isIn ? "" : "out"}` },
    h("span.pictures", {}, pictures.map(each => picture(each, row.code))),
    h("span.caption", {},
      h("input", { type: "checkbox", id: `tile-${at}`, checked: isIn, onchange }),
      isIn ? desk.names?.[row.code] ?? shortCode(row.code) : "Left out, to mark by itself",
      remarks.length > 0 && h("span.badge.partial", { title: remarks.join(" ") }, "open it"))));
}

function nothingAlike(asked) {
  const left = toMark(asked).length;
  const oneByOne = () => go({ screen: "answers", code: "" });
  return h("div.empty", {},
    h("h2", {}, left ? "No more answers are alike" : `${asked.label}: every answer has a mark`),
    h("p.bar", {},
      left > 0 && button(`Mark the other ${left} one at a time`, oneByOne, { key: "G", class: "primary" }),
      desk.listing.questions.length > 1 && button("Next question", nextQuestion, { key: "Q" })));
}
