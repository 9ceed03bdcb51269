// The row of questions with their progress, shared by the two screens on which one marks.

import { h } from "desk/dom.js";
import { isSettled } from "desk/scoring.js";
import { desk, go, question } from "desk/state.js";

export const toMark = asked => asked.rows.filter(row => !isSettled(row.mark));

export function nextQuestion() {
  const { questions } = desk.listing;
  go({ questionName: questions[(questions.indexOf(question()) + 1) % questions.length].name, code: "" });
}

export function questionBar(...tools) {
  const tabs = desk.listing.questions.map(each => {
    const done = each.rows.length - toMark(each).length;
    const onclick = () => go({ questionName: each.name, code: "" });
    return h("button.question", { type: "button", id: `question-${each.name}`, "aria-pressed": String(each === question()), onclick },
      h("span", {}, each.label), h("span.muted", {}, `${done} of ${each.rows.length}`),
      h("progress", { max: each.rows.length || 1, "aria-hidden": "true", value: done }));
  });
  return h("div.bar.questions", {}, tabs, h("span.gap"), tools);
}

export const prompt = asked => h("section.prompt", { id: `prompt-${asked.name}`, tabindex: 0, "aria-label": "The question", html: asked.prompt });
