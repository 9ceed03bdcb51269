// Shows what a student made: an answer with the checks on it, and the notebook behind it.

import { counted, h, openDialog } from "desk/dom.js";
import { backend } from "desk/marking.js";
import { findings } from "desk/rubric.js";
import { fail, who } from "desk/state.js";

const MOST_LISTED = 8;
const TONES = { right: "✓ ", mistake: "✗ ", unmatched: "", plain: "" };

export const picture = (address, code) => h("img", { src: address, alt: `The plot of ${who(code)}` });

export function answerBody(question, answer, code) {
  const remarks = answer.remarks.map(remark => h("p.notice.partial", {}, remark));
  if (answer.blank) {
    return [remarks, h("p.empty", {}, question.kind === "plot" ? "The notebook shows no plot." : "Nothing was written.")];
  }
  if (question.kind === "written") return [remarks, h("div.written", { html: answer.html }), numbers(answer)];
  const tied = question.items.flatMap(item => item.checks);
  const untied = Object.entries(answer.checks).filter(([check]) => !tied.includes(check));
  return [remarks, h("div.pictures", {}, answer.pictures.map(each => picture(each, code))), findings(untied.map(([, check]) => check))];
}

function numbers(answer) {
  const items = entries => h("ul.bare", {}, entries.map(entry => h("li", {}, entry)));
  const list = (title, entries) => entries.length > 0 && [h("h3", {}, title), items(entries)];
  const explained = ({ text, tone, meaning }) => [h("mark", { class: `${tone}-number` }, text), ` ${TONES[tone]}${meaning}`];
  // A paragraph full of right numbers would push the wrong ones off the screen.
  const folded = answer.numbers.length > MOST_LISTED ? answer.numbers.filter(({ tone }) => tone === "right") : [];
  return h("div.numbers", {},
    list("In this answer", answer.numbers.filter(each => !folded.includes(each)).map(explained)),
    folded.length > 0 && h("details", {}, h("summary", {}, `✓ ${counted(folded.length, "right value")}`), items(folded.map(explained))),
    list("Right on this student's data", answer.values.map(({ label, value }) => [h("strong", {}, value), ` ${label}`])));
}

export async function showNotebook(code, atCell) {
  const cells = await backend.ask("notebook", { code }).catch(fail);
  if (!cells || document.querySelector("dialog[open]")) return;
  const content = h("div.notebook", { tabindex: 0, role: "region", "aria-label": "Cells" }, cells.map(cell =>
    h("div.cell", { class: cell.id === atCell && "this" },
      cell.isCode ? h("pre.source", { html: cell.html }) : h("div.written", { html: cell.html }),
      cell.outputs.map(output),
      cell.comment && h("p.notice.waiting", {}, `Comment from Formgrader: ${cell.comment}`))));
  const dialog = openDialog(`${who(code)}: the student's own cells`, content, "wide");
  dialog.addEventListener("keydown", event => {
    if (event.key !== "v") return;
    event.preventDefault();
    dialog.close();
  });
  content.focus();
  content.querySelector(".this")?.scrollIntoView({ block: "nearest" });
}

function output({ kind, content }) {
  if (kind === "picture") return h("img", { src: content, alt: "A figure drawn by the code above" });
  return kind === "table" ? h("div.output", { html: content }) : h("pre.output", { class: kind }, content);
}
