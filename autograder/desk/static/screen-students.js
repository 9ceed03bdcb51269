// One student's whole result, with overrides, for a request to mark again.

import { button, h, openDialog, table } from "desk/dom.js";
import { fetched, forgetFetched } from "desk/fetched.js";
import { give } from "desk/marking.js";
import { askFirst } from "desk/names.js";
import { points, readNumber } from "desk/scoring.js";
import { describe, whenAndWho } from "desk/screen-history.js";
import { changed, desk, go } from "desk/state.js";
import { showNotebook } from "desk/work.js";

const MOST_LISTED = 200;
let search = "";

export const keys = () => ({
  "/": () => document.getElementById("search")?.focus(),
  v: () => desk.code && showNotebook(desk.code),
});

export function view() {
  if (!desk.names) return askFirst("A whole result");
  const named = desk.listing.works.map(code => [code, desk.names[code] ?? code]);
  const found = named.filter(([, name]) => name.toLowerCase().includes(search.trim().toLowerCase()));
  found.sort((one, other) => one[1].localeCompare(other[1]));
  const oninput = event => {
    search = event.target.value;
    changed();
  };
  const onkeydown = event => event.key === "Enter" && found.length && go({ code: found[0][0] });
  const result = desk.listing.works.includes(desk.code) && fetched("student", { code: desk.code });
  return h("div.master", {},
    h("nav.list", { id: "student-list", "aria-label": "Students" },
      h("input", { id: "search", type: "search", "aria-label": "Find a student", placeholder: "Name or id  /", value: search, oninput, onkeydown }),
      found.slice(0, MOST_LISTED).map(([code, name]) =>
        button(name, () => go({ code }), { id: `student-${code}`, "aria-current": code === desk.code && "true" })),
      found.length > MOST_LISTED && h("p.muted.small", {}, `${found.length - MOST_LISTED} more. Type to narrow the list.`)),
    result ? detail(result) : h("p.empty", {}, result === false ? "Choose a student." : "Fetching the result…"));
}

function detail({ authors, maximum, notes, questions }) {
  const total = ({ id, total, penalty }) => h("span", {},
    authors.length > 1 && `${id}: `,
    h("span.score", {}, total === null ? "No total yet" : `${points(total)} of ${points(maximum)}`),
    penalty > 0 && h("span.muted", {}, ` after ${points(penalty)} off for lateness`));
  return h("section.detail", { id: `result-${desk.code}`, "aria-label": "The result" },
    h("div.bar", {}, h("h2", {}, desk.names[desk.code]), h("span.gap"), authors.map(total), button("Code", keys().v, { key: "V" })),
    notes.map(note => h("p.notice.waiting", {}, note)),
    h("div.sheet.result", {}, table(["Question", "Answer", "Mark", "Change"], questions.map(line))));
}

function line(asked) {
  const { name, label, verdict, score, history, row } = asked;
  const { mark } = row;
  const isOverridden = verdict && mark.typed !== null;
  return [
    label,
    [
      verdict?.given && h("div", {}, h("code", {}, verdict.given), verdict.status !== "right" && [" Right answer ", h("code", {}, verdict.expected)]),
      verdict && verdict.message !== "Right." && h("div.muted.small", {}, verdict.message),
      mark.comment && h("div.small.verbatim", {}, `Comment: ${mark.comment}`),
      history.length > 0 && h("details.small", {}, h("summary", {}, `History (${history.length})`),
        h("ul.bare", {}, history.map(event => h("li", {}, `${whenAndWho(event)}: ${describe(event)}`)))),
    ],
    [
      h("strong", {}, `${score === null ? "–" : points(score)} of ${points(asked.points)}`),
      isOverridden && h("div.muted.small", {}, `Automatic: ${points(asked.automatic)}`),
      mark.extra ? h("div.muted.small", {}, `With ${points(mark.extra)} extra`) : null,
      mark.outdated && h("div", {}, h("span.badge.partial", {}, "needs a second look")),
    ],
    h("span.bar", {},
      !verdict && button("Open", () => go({ screen: "answers", questionName: name }), { id: `open-${name}`, "aria-label": `Open ${label}` }),
      button("Override", () => override(asked), { id: `override-${name}`, "aria-label": `Override ${label}` })),
  ];
}

function override(asked) {
  const { mark } = asked.row;
  const box = value => h("input.number", { inputmode: "decimal", autocomplete: "off", value: String(value ?? "") });
  const [typed, extra] = [box(mark.typed), box(mark.extra)];
  const comment = h("textarea", { rows: 3, maxlength: 10_000, value: mark.comment });
  const problem = h("p.problem", { role: "alert" });
  const usual = asked.verdict ? `the automatic mark, ${points(asked.automatic)}` : mark.ticks ? "the rubric's mark" : "no mark";
  const onsubmit = event => {
    event.preventDefault();
    const read = [typed, extra].map(each => readNumber(each.value, 0, asked.points));
    problem.textContent = read[0].problem ?? read[1].problem ?? "";
    if (problem.textContent) return;
    const ticks = read[0].value === null ? mark.ticks : null;
    const news = { ticks, typed: read[0].value, extra: read[1].value || null, comment: comment.value.trim(), outdated: false };
    give(asked, [[asked.row, news]], "override");
    dialog.close();
    forgetFetched();
    changed();
  };
  const dialog = openDialog(asked.label, h("form.fields", { onsubmit },
    h("label", {}, `Mark, from 0 to ${points(asked.points)}. Leave it empty for ${usual}.`, typed),
    h("label", {}, "Extra credit", extra),
    h("label", {}, "Comment for the student", comment),
    problem, h("div.bar", {}, h("span.gap"), h("button.primary", {}, "Save"))));
  typed.select();
}
