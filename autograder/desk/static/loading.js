// Fetches answers ahead of the marker, so that the next one is already here.

import { backend } from "desk/marking.js";
import { changed, desk, fail } from "desk/state.js";

const MOST_KEPT = 400;
const AT_ONCE = 6;
const answers = new Map();
let wanted = { question: null, shown: [], ahead: [] };
let isFetching = false;

// An item's checks are the author's, so a new rubric can bring new ones.
const keyOf = (question, row) => [question.name, question.items.map(item => item.checks), row.code, row.version].join("/");

export const answerTo = (question, row) => answers.get(keyOf(question, row));

export function want(question, shown, ahead) {
  wanted = { question, shown, ahead };
  if (!isFetching) fetchWanted();
}

async function fetchWanted() {
  isFetching = true;
  try {
    for (let rows; (rows = lacking()).length; ) {
      const { question } = wanted;
      const found = await backend.ask("answers", { question: question.name, codes: rows.map(row => row.code) });
      // One that has changed since the listing was read is stored as it came, and its mark will be refused.
      for (const row of rows) answers.set(keyOf(question, row), found[row.code]);
      for (const key of [...answers.keys()].slice(0, -MOST_KEPT)) answers.delete(key);
      if (desk.error) fail({ message: "" });
      if (rows.some(row => wanted.shown.some(shown => shown.code === row.code))) changed();
    }
  } catch (error) {
    if (lacking(wanted.shown).length) fail(error);
  } finally {
    isFetching = false;
  }
}

function lacking(among) {
  const absent = rows => rows.filter(row => !answerTo(wanted.question, row)).slice(0, AT_ONCE);
  const urgent = absent(wanted.shown);
  return urgent.length || among ? urgent : absent(wanted.ahead);
}
