// Held work: why it is held, every copy side by side, and the instructor's decision.

import { button, h, say } from "desk/dom.js";
import { fetched, forgetFetched } from "desk/fetched.js";
import { backend, refresh } from "desk/marking.js";
import { askFirst } from "desk/names.js";
import { changed, desk } from "desk/state.js";

let chosen = "";
let isBusy = false;
let problem = "";

export const keys = () => ({});

async function decide(request, fields) {
  [isBusy, problem] = [true, ""];
  changed();
  try {
    await backend.ask(request, fields);
    await refresh();
    const isStillHeld = (await backend.ask("held")).held.some(each => each.code === fields.code);
    const result = request === "dismiss" ? "left out, and nothing was deleted" : isStillHeld ? "still held" : "the work now counts";
    say(`${desk.names?.[fields.code] ?? "Done"}: ${result}.`);
    forgetFetched();
  } catch (error) {
    // The screen stays as it was, so that a second click cannot land on another student's work.
    problem = `Nothing was decided. ${error.message}`;
  }
  isBusy = false;
  changed();
}

export function view() {
  if (!desk.names) return askFirst("Held work");
  const { held, dismissed } = fetched("held") ?? {};
  if (!held) return h("p.empty", {}, "Fetching the held work…");
  const work = held.find(each => each.code === chosen) ?? held[0];
  const pick = code => () => {
    [chosen, problem] = [code, ""];
    changed();
  };
  return h("div.master", {},
    h("nav.list", { id: "held-list", "aria-label": "Held work" },
      held.map(each => button(desk.names[each.code], pick(each.code), { id: `held-${each.code}`, "aria-current": each === work && "true" })),
      dismissed.map(({ code, version }) => button(`Bring back ${desk.names[code]}`, () => decide("accept", { code, version }), { class: "quiet", disabled: isBusy }))),
    work ? detail(work) : h("div.empty", {}, h("h2", {}, "No work is held"), refusal()));
}

const refusal = () => problem && h("p.notice.wrong", { role: "alert" }, problem);

function detail({ code, version, reasons, typedId, isWhoInDoubt }) {
  const copies = fetched("copies", { code });
  const dataId = () => document.getElementById("data-id")?.value ?? "";
  const accept = copy => () => decide("accept", { code, version, copy: copy.counts ? "" : copy.id, data_id: dataId() });
  return h("section.detail", { id: `held-detail-${code}`, "aria-label": "The held work" },
    h("div.bar", {}, h("h2", {}, desk.names[code]), h("span.gap"),
      isBusy && h("span.badge.waiting", {}, "Grading…"),
      typedId !== null && h("label.typed", {}, "Mark on the data of id", h("input", { id: "data-id", placeholder: typedId || "(blank)" })),
      button("Dismiss", () => decide("dismiss", { code, version }), { disabled: isBusy })),
    refusal(),
    reasons.map(reason => h("p.notice.partial", {}, reason)),
    isWhoInDoubt && h("p.bar", {},
      h("label.typed", {}, "The sender is the student with id", h("input", { id: "owner" })),
      button("Say so", () => decide("identify", { code, version, student: document.getElementById("owner").value }), { disabled: isBusy })),
    copies?.length > 1 && h("p.muted.small", {}, "Only the cells that the student changed are shown. Those with a coloured edge differ between the copies."),
    h("div.copies", {}, copies?.map((copy, at) => h("article.sheet", {},
      h("div.bar", {},
        h("h3", {}, copy.name), copy.counts && h("span.badge.waiting", {}, "graded"), h("span.muted.small", {}, copy.submittedAt), h("span.gap"),
        copy.readable && button(copies.length > 1 ? "Accept this copy" : "Accept", accept(copy), { id: `accept-${at}`, class: "primary", disabled: isBusy })),
      h("div.body", { tabindex: 0, role: "group", "aria-label": `Cells of copy ${at + 1}` },
        copy.problem && h("p.notice.wrong", {}, copy.problem),
        copy.cells.map(cell => h("div.cell", { class: cell.differs && "this" },
          cell.html ? h("pre.source", { html: cell.html }) : h("p.written.verbatim", {}, cell.text))))))));
}
