// The comment box. Each paragraph that was used on this question can be used again, or reworded everywhere.

import { button, counted, h, kbd, openDialog, redraw, say } from "desk/dom.js";
import { backend, give } from "desk/marking.js";
import { changed, start } from "desk/state.js";

const MOST_OFFERED = 5;
const LONGEST = 10_000;
const paragraphs = text => text.split(/\n\s*\n/).map(part => part.trim()).filter(Boolean);

function reusable(question) {
  const uses = new Map();
  for (const row of question.rows) {
    for (const text of paragraphs(row.mark.comment)) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  return [...uses].sort((one, other) => other[1] - one[1]);
}

/** `write` hears each edit. It does not redraw the screen, which would disturb typing. */
export function commentBox(question, comment, write) {
  const used = reusable(question);
  const offers = h("ul.bare.offers");
  const preview = h("div.preview", { "aria-label": "The comment as the student will see it", role: "group" });
  const box = h("textarea", { id: "comment", rows: question.items.length > 3 && !comment ? 1 : 2, maxlength: LONGEST, value: comment, placeholder: "Markdown and $maths$ work here" });

  function draw() {
    const written = paragraphs(box.value);
    // What is being typed narrows the offers, until it is a whole comment.
    const typing = used.some(([text]) => text === written.at(-1)) || /\n\s*\n\s*$/.test(box.value) ? "" : written.pop() ?? "";
    const fitting = used.filter(([text]) => !written.includes(text) && text.toLowerCase().includes(typing.toLowerCase()));
    redraw(offers, fitting.slice(0, MOST_OFFERED).map(([text, count], at) => {
      const use = () => {
        write([...written, text].join("\n\n"));
        document.activeElement.blur();
        changed();
      };
      return h("li", {},
        h("button.offer", { type: "button", id: `offer-${at}`, title: text, onclick: use }, text),
        button(`${count}×`, () => reword(question, text, count), { id: `reword-${at}`, class: "quiet", "aria-label": `${count}×: reword “${text}” everywhere`, title: "Reword it everywhere" }));
    }));
    showPreview(preview, box);
  }

  function step(event) {
    const stops = [box, ...offers.querySelectorAll(".offer")];
    const at = stops.indexOf(event.target);
    const isInsideText = event.target === box && box.selectionEnd < box.value.length;
    const next = stops[at + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (at < 0 || !next || isInsideText) return;
    event.preventDefault();
    next.focus();
  }

  box.oninput = () => {
    write(box.value);
    draw();
  };
  draw();
  return h("div.comment", { onkeydown: step }, h("label", { for: "comment" }, "Comment for the student", kbd("C")), box, preview, offers);
}

export function focusComment() {
  const box = document.getElementById("comment");
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

let lastPreview = {};

async function showPreview(place, box) {
  const comment = box.value;
  if (start.pack || !/[*_$`]/.test(comment)) return place.replaceChildren();
  if (lastPreview.comment !== comment) lastPreview = { comment, html: backend.ask("preview", { comment }).catch(() => "") };
  const html = await lastPreview.html;
  if (box.value === comment) place.innerHTML = html;
}

function reword(question, old, count) {
  const box = h("textarea", { rows: 4, maxlength: LONGEST, "aria-label": "The comment", value: old });
  const save = () => {
    const rows = question.rows.filter(row => paragraphs(row.mark.comment).includes(old));
    const reworded = row => paragraphs(row.mark.comment).map(text => (text === old ? box.value.trim() : text));
    give(question, rows.map(row => [row, { comment: reworded(row).filter(Boolean).join("\n\n") }]), "reworded");
    dialog.close();
    say(`Changed the comment on ${counted(rows.length, "answer")}.`);
    changed();
  };
  const dialog = openDialog("Reword a comment", h("div", {},
    h("p.muted", {}, "Leave the box empty to remove the comment."), box,
    h("div.bar", {}, h("span.gap"), button(`Change it on ${counted(count, "answer")}`, save, { class: "primary" }))));
  box.focus();
}
