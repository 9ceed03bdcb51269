// One answer at a time: the prompt, the answer and the rubric. Nothing is a mark until it is confirmed.

import { commentBox, focusComment } from "desk/comments.js";
import { button, counted, h, kbd, redraw, say } from "desk/dom.js";
import { answerTo, want } from "desk/loading.js";
import { backend, give, refusals } from "desk/marking.js";
import { nextQuestion, prompt, questionBar, toMark } from "desk/questions.js";
import { advance, filterTools, isFiltered, queued, showOnly, step } from "desk/queue.js";
import { rubricKeys, rubricPanel } from "desk/rubric.js";
import { isGiven, outOf, points, readNumber, suggestedTicks } from "desk/scoring.js";
import { changed, desk, go, question, start, who } from "desk/state.js";
import { forget, keep, kept } from "desk/storage.js";
import { answerBody, showNotebook } from "desk/work.js";

const AHEAD = 12;
const draftKey = (asked, row) => `draft/${desk.listing.marker}/${asked.name}/${row.code}/${row.version}`;

/** The open answer, with what the marker has chosen for it so far. Null until it has been fetched. */
function opened() {
  const asked = question();
  const row = asked?.byCode.get(desk.code);
  const answer = row && answerTo(asked, row);
  if (!answer) return null;
  const { mark } = row;
  const ticks = isGiven(mark) ? mark.ticks : suggestedTicks(asked, answer);
  const draft = kept(draftKey(asked, row));
  const choice = { ticks, typed: String(mark.typed ?? ""), comment: mark.comment, ...draft };
  const note = news => {
    keep(draftKey(asked, row), { ...kept(draftKey(asked, row)), ...news });
    changed("status");
  };
  const choose = news => {
    note(news);
    changed();
  };
  return { asked, row, answer, choice, note, choose, isDraft: Boolean(draft) };
}

/** The mark that confirming would give, or the `problem` with it. */
function proposal({ asked, choice }) {
  const { value, problem } = readNumber(choice.typed, 0, asked.points);
  const mark = { ticks: value === null ? choice.ticks : null, typed: value, comment: choice.comment.trim(), outdated: false };
  return problem ? { problem } : { mark: isGiven(mark) ? mark : null };
}

function confirm() {
  const open = opened();
  if (!open) return;
  const { mark, problem } = proposal(open);
  if (!mark) return say(problem ?? "Tick an item first, or press 0 if none is earned.");
  forget(draftKey(open.asked, open.row));
  give(open.asked, [[open.row, mark]], "marked");
  document.activeElement.blur();
  advance();
}

export function keys() {
  const open = opened();
  const moving = { ArrowRight: () => step(1), ArrowLeft: () => step(-1), q: nextQuestion, "/": () => document.getElementById("search").focus() };
  if (!open) return moving;
  const { asked, row, choice, choose } = open;
  return {
    ...moving,
    ...rubricKeys(asked, choice, choose),
    Enter: confirm,
    c: focusComment,
    m: () => document.getElementById("typed").select(),
    v: () => showNotebook(row.code, asked.name),
    f: () => {
      give(asked, [[row, { flagged: !row.mark.flagged }]], row.mark.flagged ? "flag removed" : "flagged");
      changed();
    },
    r: () => {
      forget(draftKey(asked, row));
      changed();
    },
  };
}

export function view() {
  const asked = question();
  if (!asked) return h("p.empty", {}, "This exercise has nothing to mark by hand.");
  const rows = queued();
  const at = rows.findIndex(row => row.code === desk.code);
  const bar = questionBar(filterTools());
  if (at < 0) return [bar, nothingLeft(asked)];
  want(asked, [rows[at]], rows.slice(at + 1, at + 1 + AHEAD));
  const open = opened();
  if (!open) return [bar, h("p.empty", {}, "Fetching the answer…")];
  const { row, answer, choice, note, choose } = open;
  const press = keys();
  const typeMark = event => {
    note({ typed: event.target.value, ticks: null });
    document.querySelectorAll(".item input").forEach(box => (box.checked = false));
  };
  return [bar, h("div.columns", { "data-code": row.code, class: asked.kind === "written" && "words" },
    h("div.stage", {},
      prompt(asked),
      h("section.sheet", { "aria-label": "The answer" },
        h("div.bar", {},
          h("h2", {}, who(row.code)), h("span.muted", {}, `${at + 1} of ${rows.length}`), h("span.gap"),
          button(row.mark.flagged ? "Flagged" : "Flag", press.f, { id: "flag", key: "F", "aria-pressed": String(row.mark.flagged) }),
          button("Code", press.v, { key: "V" }),
          button("←", press.ArrowLeft, { "aria-label": "Previous answer", disabled: at === 0 }),
          button("→", press.ArrowRight, { "aria-label": "Next answer", disabled: at === rows.length - 1 })),
        h("div.body", { id: `body-${row.code}`, tabindex: 0, role: "group", "aria-label": "What the student handed in" },
          notices(open), answerBody(asked, answer, row.code)))),
    h("section.side", { "aria-label": "Your mark" },
      h("div.body", { id: `side-${row.code}` },
        rubricPanel(asked, answer, choice, choose),
        commentBox(asked, choice.comment, comment => note({ comment }))),
      h("div.foot", {},
        h("div", { id: "standing" }, standing(open)),
        h("div.bar", {},
          h("label.typed", {}, "Or type a mark", kbd("M"),
            h("input.number", { id: "typed", inputmode: "decimal", autocomplete: "off", value: choice.typed, oninput: typeMark })),
          h("span.gap"),
          button("Confirm", confirm, { key: "Enter", class: "primary" })))))];
}

export function showStatus() {
  const [open, place] = [opened(), document.getElementById("standing")];
  if (open && place) redraw(place, standing(open));
}

function standing(open) {
  const { asked, row, isDraft } = open;
  const { mark, problem } = proposal(open);
  if (problem) return h("p.problem", { role: "alert" }, problem);
  const stored = backend.stateOf(asked.name, row.code);
  const isStored = isGiven(row.mark) && !isDraft && !row.mark.outdated;
  const tone = !isStored ? "partial" : { "Not saved": "wrong", Saving: "waiting" }[stored] ?? "right";
  return h("p.bar", {},
    h("span.score", {}, mark ? outOf(asked, mark) : `– of ${points(asked.points)}`),
    row.mark.extra ? h("span.muted", {}, `+ ${points(row.mark.extra)} extra`) : null,
    h("span.badge", { class: mark || isDraft ? tone : "missing" }, isStored ? stored : mark || isDraft ? "Not confirmed" : "Not marked"),
    isDraft && isGiven(row.mark) && button(`Back to ${outOf(asked, row.mark)}`, keys().r, { key: "R", class: "quiet" }));
}

function notices({ asked, row, choose }) {
  const refusal = refusals.get(`${asked.name}/${row.code}`);
  const offer = (text, mark, at) => h("p.bar", {}, h("span", {}, text, mark.comment && ` “${mark.comment}”`), h("span.gap"),
    button("Use this", () => choose({ ticks: mark.ticks, typed: String(mark.typed ?? ""), comment: mark.comment }), { id: `use-${at}` }));
  const items = mark => asked.items.map((item, at) => mark.ticks?.includes(item.id) && at + 1).filter(Boolean);
  const shown = mark => outOf(asked, mark) + (items(mark).length ? ` (ticked ${items(mark).join(", ")})` : "");
  const gave = ({ marker, mark, forEarlier }) => `${marker} gave ${shown(mark)}${forEarlier ? " to an earlier version of this answer" : ""}.`;
  const isDisputed = row.returned.some(sent => !sent.forEarlier);
  const needsDecision = row.mark.outdated || (!isGiven(row.mark) && row.returned.length > 0);
  return [
    refusal && h("div.notice.wrong", {},
      h("p", {}, h("strong", {}, "Your change was not saved. "), refusal.reason),
      isGiven(refusal.change.after) && offer(`You gave ${shown(refusal.change.after)}.`, refusal.change.after, "refused")),
    needsDecision && h("div.notice.partial", {},
      h("p", {}, h("strong", {}, isDisputed ? "Markers disagree. " : "The answer, or its data, changed after it was marked. "),
        row.mark.outdated && `The mark on record is ${shown(row.mark)}. `, "The student has no total until you confirm a mark."),
      row.returned.map((sent, at) => offer(gave(sent), sent.mark, at))),
  ];
}

function nothingLeft(asked) {
  if (isFiltered()) return h("div.empty", {}, h("p", {}, "No answer fits this filter."), button("Show what is left to mark", () => showOnly("unmarked")));
  const flagged = asked.rows.filter(row => row.mark.flagged).length;
  const next = desk.listing.questions.find(each => toMark(each).length);
  const after = start.pack ? "Press “Save my marks”, and send that file back." : `Next, run: clinreg feedback ${desk.listing.exercise}`;
  return h("div.empty", {},
    h("h2", {}, `${asked.label}: ${asked.rows.length ? "every answer has a mark" : "there is no answer to mark"}`),
    !next && h("p", {}, after),
    h("p.bar", {},
      next && button(`Go on to ${next.label}`, () => go({ questionName: next.name, code: "" }), { class: "primary" }),
      flagged > 0 && button(`Look at ${counted(flagged, "flagged answer")}`, () => showOnly("flagged")),
      desk.listing.held > 0 && button(`Decide on held work (${desk.listing.held})`, () => go({ screen: "held" })),
      button("Look through all answers", () => showOnly("all"))));
}
