// Counts the reader's right answers, and shows the counts in the contents.

import { make } from "./dom.js";
import { SITE, savedAnswers } from "./store.js";

export function tally(pages) {
  const saved = savedAnswers();
  const results = pages.flatMap((page) => page.questions).map((id) => saved[id]?.result);
  const count = (result) => results.filter((found) => found === result).length;
  return { right: count("right"), wrong: count("wrong"), all: results.length };
}

function badge({ right, all }) {
  const shown = make("span", { ariaHidden: "true" }, right === all ? "✓" : `${right}/${all}`);
  const spoken = make("span", { className: "visually-hidden" }, `, ${right} of ${all} questions right`);
  return make("span", { className: `progress-badge ${right === all ? "progress-done" : ""}` }, shown, spoken);
}

function showInContents() {
  const covered = new Map();
  for (const chapter of window.bookOutline) {
    for (const page of chapter.pages) covered.set(new URL(page.address, SITE).pathname, [page]);
    covered.set(new URL(chapter.address, SITE).pathname, chapter.pages);
  }
  for (const link of document.querySelectorAll(":is(nav.bd-links, .toctree-wrapper, .link-list, .chapter-list) a")) {
    link.querySelector(".progress-badge")?.remove();
    const counts = tally(covered.get(link.pathname) ?? []);
    if (counts.right + counts.wrong) link.append(badge(counts));
  }
}

/** Call `show` now and after each answer, also one given in another tab or before the Back button. */
export function followProgress(show = showInContents) {
  for (const name of ["answers-changed", "storage", "pageshow"]) addEventListener(name, show);
  show();
}
