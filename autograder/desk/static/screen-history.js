// Who gave which mark and when, and how well markers agreed.

import { button, h, table } from "desk/dom.js";
import { fetched } from "desk/fetched.js";
import { points } from "desk/scoring.js";
import { changed, desk, go, questionNamed, shortCode } from "desk/state.js";

let skip = 0;

export const keys = () => ({});

const when = at => (at ? new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "Time unknown");
const mark = event => (event.score === null ? "no mark by hand" : `${points(event.score)} of ${points(event.points)}`)
  + (event.extra ? ` + ${points(event.extra)} extra` : "");

export const whenAndWho = event => [when(event.at), event.marker].filter(Boolean).join(", ");
export const describe = event => `${mark(event)} (${event.how})${event.comment && ` “${event.comment}”`}`;

export function view() {
  const history = fetched("history", { skip });
  if (!history) return h("p.empty", {}, "Fetching the history…");
  const { events, more, agreement } = history;
  const turn = to => () => {
    skip = to;
    changed();
  };
  const open = event => () => go({ screen: questionNamed(event.question) ? "answers" : "students", questionName: event.question, code: event.code });
  const link = (event, at) => button(desk.names?.[event.code] ?? shortCode(event.code), open(event), { id: `event-${at}`, class: "link" });
  const lean = pair => (pair.lean ? `${pair.lean > 0 ? pair.first : pair.second}, by ${points(Math.abs(pair.lean))}` : "Neither");
  return h("section.detail.narrow", { id: `history-${skip}`, "aria-label": "History", tabindex: 0 },
    agreement.length > 0 && [
      h("h2", {}, "Agreement between markers"),
      h("div.sheet", {}, table(["Question", "Markers", "Same mark", "Mean distance, in points", "Who gave more"], agreement.map(pair =>
        [pair.label, `${pair.first} and ${pair.second}`, `${pair.same} of ${pair.answers}`, points(pair.gap), lean(pair)]))),
    ],
    h("div.bar", {}, h("h2", {}, "History"), h("span.gap"),
      skip > 0 && button("Newest", turn(0)), more && button("Older", turn(skip + events.length))),
    events.length
      ? h("div.sheet", {}, table(["When", "Marker", "Question", "Answer", "Mark", "How", "Comment"], events.map((event, at) =>
        [when(event.at), event.marker, event.label, link(event, at), mark(event), event.how, event.comment])))
      : h("p.empty", {}, "No mark has been given at the desk yet."));
}
