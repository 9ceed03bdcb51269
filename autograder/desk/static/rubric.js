// The rubric beside an answer, and its keys. A `choice` is a mark that has not been confirmed yet.

import { button, h, kbd } from "desk/dom.js";
import { editRubric } from "desk/rubric-editor.js";
import { points, suggestedTicks } from "desk/scoring.js";
import { start } from "desk/state.js";

function toggled(choice, item) {
  const ticks = choice.ticks ?? [];
  return { ticks: ticks.includes(item.id) ? ticks.filter(id => id !== item.id) : [...ticks, item.id].sort(), typed: "" };
}

export function rubricKeys(question, choice, choose) {
  const earning = question.items.filter(item => item.points > 0).map(item => item.id);
  return {
    ...Object.fromEntries(question.items.slice(0, 9).map((item, at) => [at + 1, () => choose(toggled(choice, item))])),
    0: () => choose({ ticks: [], typed: "" }),
    a: () => choose({ ticks: earning.sort(), typed: "" }),
    ...(!start.pack && { e: () => editRubric(question) }),
  };
}

export function rubricPanel(question, answer, choice, choose) {
  const keys = rubricKeys(question, choice, choose);
  const suggested = suggestedTicks(question, answer) ?? [];
  const items = question.items.map((item, at) => {
    const checked = Boolean(choice.ticks?.includes(item.id));
    return h("li", {},
      h("label.item", {},
        h("input", { type: "checkbox", id: `item-${item.id}`, checked, onchange: () => choose(toggled(choice, item)) }),
        kbd(at < 9 ? String(at + 1) : "·"),
        h("span", {},
          h("span.words", { html: item.html }),
          suggested.includes(item.id) && h("span.badge.waiting", {}, question.kind === "written" ? "suggested: read the words" : "suggested"),
          !answer.blank && findings(item.checks.map(check => answer.checks[check]))),
        h("span.worth", {}, `${item.points < 0 ? "" : "+"}${points(item.points)}`)));
  });
  return [
    h("div.bar", {},
      h("h2", {}, "Rubric"),
      button("All", keys.a, { key: "A" }),
      button("None", keys[0], { key: "0" }),
      keys.e && button("Edit", keys.e, { key: "E" })),
    h("ul.bare.items", {}, items),
    question.notes && h("div.notes", { html: question.notes }),
  ];
}

export function findings(checks) {
  const tones = { true: "right", false: "wrong", null: "missing" };
  return h("span.findings", {}, checks.filter(Boolean).map(check => h("span", { class: tones[check.passed] }, `${check.text} `)));
}
