// The progress page: a count for each chapter, and the questions that are still to get right.

import { built, counted, make } from "./dom.js";
import { followProgress, tally } from "./progress.js";
import { watchScrollers } from "./scrolling.js";
import { startSelfCheck } from "./selfcheck.js";
import { clearAnswers, savedAnswers } from "./store.js";

const chapters = window.bookOutline;
const choice = document.querySelector("#review-choice");
const list = document.querySelector("#review-questions");

function showCounts() {
  const rows = chapters.map(({ address, title, pages }) => {
    const { right, wrong, all } = tally(pages);
    const name = make("th", { scope: "row" }, make("a", { href: address }, title));
    return make("tr", {}, name, ...[right, wrong, all - right - wrong].map((count) => make("td", {}, count)));
  });
  document.querySelector("#progress-counts tbody").replaceChildren(...rows);
}

function question(id, page) {
  const form = built(window.bookQuestions[id]).firstElementChild;
  const title = form.querySelector(".selfcheck-title");
  title.replaceChildren(make("a", { href: `${page.address}#${id}` }, `From: ${page.title}`));
  if (form.matches("form")) startSelfCheck(form, { startsBlank: true });
  return form;
}

function showQuestions() {
  const saved = savedAnswers();
  const chapter = chapters[choice.value];
  const isWanted = (id) => (chapter ? saved[id]?.result !== "right" : saved[id]?.result === "wrong");
  const pages = chapter?.pages ?? chapters.flatMap(({ pages }) => pages);
  const forms = pages.flatMap((page) => page.questions.filter(isWanted).map((id) => question(id, page)));
  const none = chapter ? "You have answered all of these correctly." : "You have no wrong answers to correct.";
  document.querySelector("#review-status").textContent = forms.length ? `${counted(forms.length, "question")}.` : none;
  list.replaceChildren(...forms);
  watchScrollers(list);
}

choice.append(...chapters.map(({ title }, index) => make("option", { value: index }, `Not yet right in: ${title}`)));
choice.addEventListener("change", showQuestions);
document.querySelector("#clear-answers").addEventListener("click", () => {
  if (!confirm("Clear all the answers that this browser has kept for this book?")) return;
  clearAnswers();
  showQuestions();
});
followProgress(showCounts);
showQuestions();
