// Starts the desk, and draws the frame round whichever screen is open.

import { button, counted, h, redraw, select } from "desk/dom.js";
import { forgetFetched } from "desk/fetched.js";
import { listen, showHelp } from "desk/keyboard.js";
import { backend, begin, dropRefusal, refusals, undo } from "desk/marking.js";
import { toggleNames } from "desk/names.js";
import * as answers from "desk/screen-answers.js";
import * as gallery from "desk/screen-gallery.js";
import * as held from "desk/screen-held.js";
import * as history from "desk/screen-history.js";
import * as students from "desk/screen-students.js";
import { changed, desk, fail, go, question, questionNamed, rowOf, start } from "desk/state.js";

const SCREENS = start.pack ? { answers, gallery } : { answers, gallery, held, students, history };
const TABS = { answers: "Answers", gallery: "Gallery", held: "Held work", students: "Students", history: "History" };
const part = id => document.getElementById(id);
let drawnScreen = "";

async function takeBack() {
  const step = await undo().catch(fail);
  forgetFetched();
  if (!step?.changes || step.how === "override" || step.how === "reworded") return changed();
  const [{ question: questionName, code }] = step.changes;
  if (step.how === "gallery" && rowOf(questionName, code)) gallery.returnTo(rowOf(questionName, code));
  go({ screen: step.how === "gallery" ? "gallery" : "answers", questionName, code });
}

const everywhere = {
  u: takeBack,
  g: () => go(desk.screen === "gallery" ? { screen: "answers", code: "" } : { screen: "gallery" }),
  "?": showHelp,
  ...(!start.pack && { n: toggleNames }),
};

function header() {
  const { title, exercise, marker } = desk.listing;
  const others = start.exercises?.map(id => [id, id]) ?? [];
  const tab = screen => button(TABS[screen] + (screen === "held" && desk.listing.held ? ` (${desk.listing.held})` : ""),
    () => go({ screen }), { id: `tab-${screen}`, "aria-current": screen === desk.screen && "page" });
  return [
    h("h1", { title }, title),
    others.length > 1 && select("Exercise", "exercise", others, exercise, id => location.assign(`../${id}/`)),
    h("nav", { "aria-label": "Screens" }, Object.keys(SCREENS).map(tab)),
    h("span.gap"),
    h("span.muted.small", {}, marker),
    h("span.bar", { id: "saving" }),
    button("Undo", takeBack, { key: "U" }),
    everywhere.n && button(desk.names ? "Hide names" : "Show names", toggleNames, { id: "names", key: "N" }),
    button("Keys", showHelp, { key: "?" }),
  ];
}

function refusalAlert() {
  if (!refusals.size) return null;
  const [{ change, reason }] = refusals.values();
  const look = () => go({ screen: questionNamed(change.question) ? "answers" : "students", questionName: change.question, code: change.code });
  const drop = () => {
    dropRefusal(change);
    changed();
  };
  return h("p.alert", {},
    h("span", {}, h("strong", {}, `Not saved: ${counted(refusals.size, "change")}. `), reason),
    desk.listing.works.includes(change.code) && button("Look at it", look), button("Drop my change", drop));
}

function draw(what) {
  if (desk.listing && what === "all") {
    if (drawnScreen !== desk.screen) forgetFetched();
    drawnScreen = desk.screen;
    redraw(part("top"), header());
    redraw(part("screen"), SCREENS[desk.screen].view());
    window.history.replaceState(null, "", `#${desk.screen}/${question()?.name ?? ""}/${desk.code}`);
  }
  const alerts = desk.listing ? [backend.alert(), refusalAlert()] : [];
  if (desk.error && !alerts[0]) alerts.push(h("p.alert", {}, h("span", {}, desk.error), button("Reload", () => location.reload())));
  // A screen reader would read an alert out again each time that it was drawn.
  if (part("alerts").textContent !== alerts.map(each => each?.textContent ?? "").join("")) redraw(part("alerts"), alerts);
  if (!part("saving")) return;
  redraw(part("saving"), refusals.size ? h("span.badge.wrong", {}, "Not all saved") : backend.status());
  SCREENS[desk.screen].showStatus?.();
}

const [screen, questionName = "", code = ""] = location.hash.slice(1).split("/");
Object.assign(desk, { screen: Object.hasOwn(SCREENS, screen) ? screen : "answers", questionName, code });
document.addEventListener("desk-changed", event => draw(event.detail));
addEventListener("beforeunload", event => {
  if (desk.listing && (backend.wouldLoseMarks() || document.querySelector("dialog[open] textarea"))) event.preventDefault();
});
begin().then(() => listen(() => ({ ...everywhere, ...SCREENS[desk.screen].keys() })), error => {
  part("screen").replaceChildren();
  fail(error);
});
