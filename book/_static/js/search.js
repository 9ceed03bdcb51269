// The search page: shows results while the reader types.

import { built, counted, make } from "./dom.js";
import { WORD, searcher, stem } from "./search-index.js";

const SHOWN = 25;
const EXCERPT_LENGTH = 260;
// As in the extension's search.py: each formula is one private character of the section's text.
const FIRST_FORMULA = 0xe000;
const PIECE = new RegExp(`(${WORD.source}|[\\ue000-\\uf8ff])`, "u");

/** The sentence with the most of the matched words, and what follows it. */
function passage(text, matched) {
  const sentences = text.split(/(?<=[.?!]) (?=\P{Ll})/u);
  const scores = sentences.map((sentence) => {
    const stems = (sentence.match(WORD) ?? []).map(stem);
    return matched.filter((word) => stems.includes(word)).length;
  });
  const rest = sentences.slice(scores.indexOf(Math.max(...scores))).join(" ");
  return rest.length > EXCERPT_LENGTH ? `${rest.slice(0, rest.lastIndexOf(" ", EXCERPT_LENGTH))} …` : rest;
}

function excerpt({ text, formulas }, matched) {
  return passage(text, matched)
    .split(PIECE)
    .map((piece) => {
      const formula = formulas[piece.codePointAt(0) - FIRST_FORMULA];
      if (formula) return built(formula);
      return matched.includes(stem(piece)) ? make("mark", {}, piece) : piece;
    });
}

function entry({ section, term, matched }) {
  const words = term ? [make("strong", {}, `${term.names[0]}. `), term.definition] : excerpt(section, matched);
  return make(
    "li",
    { className: term ? "search-lesson" : "" },
    make("p", { className: "search-place" }, section.place),
    make("h2", {}, make("a", { href: section.address }, section.heading)),
    make("p", {}, ...words),
  );
}

const search = searcher(window.bookIndex);
const field = document.querySelector("main [name=q]");

function showResults() {
  const query = field.value.trim();
  const results = query ? search(query) : [];
  const found = results.length > SHOWN ? `The best ${SHOWN} of ${results.length} sections.` : `${counted(results.length, "section")}.`;
  const nothing = query && `Nothing was found for “${query}”. Try fewer words, or another name for it.`;
  document.querySelector("#search-status").textContent = results.length ? found : nothing;
  document.querySelector("#search-results").replaceChildren(...results.slice(0, SHOWN).map(entry));
  history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
}

field.value = new URLSearchParams(location.search).get("q") ?? "";
field.maxLength = 200;
field.addEventListener("input", showResults);
field.focus();
showResults();
