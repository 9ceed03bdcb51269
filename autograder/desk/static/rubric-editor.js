// Changes a rubric's items. Every mark that was given by ticks follows.

import { button, counted, h, openDialog, redraw } from "desk/dom.js";
import { changeRubric } from "desk/marking.js";
import { points, readNumber, scoreOf } from "desk/scoring.js";

export function editRubric(question) {
  const lines = question.items.map(item => ({ ...item, typed: String(item.points) }));
  const list = h("ol.bare.lines");
  const effect = h("p", { role: "status" });

  function read() {
    const items = lines.map(line => ({ ...line, ...readNumber(line.typed, -question.points, question.points) }));
    const bad = items.findIndex(item => item.problem || item.value === null || !item.text.trim());
    if (bad >= 0) return { problem: `Item ${bad + 1}: ${items[bad].problem ?? "give its words and its points."}` };
    return { items: items.map(({ id, text, checks, value }) => ({ id, text, checks, points: value })) };
  }

  function showEffect() {
    const { items, problem } = read();
    effect.className = problem ? "problem" : "muted";
    if (problem) return effect.replaceChildren(problem);
    const moved = question.rows.filter(row => scoreOf(question, row.mark) !== scoreOf({ ...question, items }, row.mark));
    const sum = items.reduce((total, item) => total + Math.max(0, item.points), 0);
    effect.textContent = `The items add up to ${points(sum)}, and a mark stays from 0 to ${points(question.points)}. `
      + `Saving changes ${counted(moved.length, "mark")}. A new item starts unticked in every answer.`;
  }

  function draw() {
    redraw(list, lines.map((line, at) => {
      const edit = field => event => {
        line[field] = event.target.value;
        showEffect();
      };
      const remove = () => {
        lines.splice(at, 1);
        draw();
      };
      return h("li", {},
        h("textarea", { id: `words-${at}`, "aria-label": `Item ${at + 1}`, rows: 2, maxlength: 1000, value: line.text, oninput: edit("text") }),
        h("input.number", { "aria-label": `Points of item ${at + 1}`, inputmode: "decimal", value: line.typed, oninput: edit("typed") }),
        button("Remove", remove, { id: `remove-${at}`, "aria-label": `Remove item ${at + 1}`, disabled: lines.length < 2 }));
    }));
    showEffect();
  }

  function add() {
    lines.push({ id: "", text: "", checks: [], typed: "" });
    draw();
    list.lastChild.firstChild.focus();
  }

  async function save(event) {
    event.preventDefault();
    const { items } = read();
    if (!items) return;
    try {
      await changeRubric(question, items);
      dialog.close();
    } catch (error) {
      effect.className = "problem";
      effect.textContent = `Not saved. ${error.message}`;
    }
  }

  const dialog = openDialog(`Rubric of ${question.label}`, h("form", { onsubmit: save },
    h("p.muted", {}, "Give negative points to an item that takes marks away."),
    list, effect,
    h("div.bar", {}, button("Add an item", add), h("span.gap"), h("button.primary", {}, "Save the rubric"))));
  draw();
  list.querySelector("textarea").focus();
}
