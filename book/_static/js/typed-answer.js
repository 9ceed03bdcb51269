// Marks an exercise's answer by finding it in the judge's table of verdicts, as autograder/judge/lookup.py does.

import { make } from "./dom.js";
import { SITE } from "./store.js";
import { readNumber, tidy } from "./typed-number.js";

const TINY = /^p? ?< ?0?[.,]000*1$/i;

const questions = new WeakMap();

function questionOf(form) {
  if (!questions.has(form)) questions.set(form, JSON.parse(atob(form.dataset.verdicts)));
  return questions.get(form);
}

/** The numbers that one field can mean. */
function readings(field, { kind, in_percent }) {
  if (TINY.test(tidy(field.value))) return [0];
  const typed = readNumber(field.value);
  if (!typed || typed.plusMinus || /\d/.test(typed.unit.replace("/m2", ""))) return [];
  const divisor = typed.unit === "%" && !in_percent ? 100 : 1;
  const values = typed.values.map((value) => Number((value / divisor).toPrecision(15)));
  return kind === "row" ? values.filter(Number.isInteger) : values;
}

/** The row for what the form holds, or null if that cannot be read. */
function verdict(form, question) {
  const otherwise = { status: "wrong", message: question.otherwise, lesson: question.lesson };
  if (question.kind === "choice") {
    const chosen = form.querySelector("input:checked");
    return chosen && (question.rows.find((row) => row.option === chosen.value) ?? otherwise);
  }
  const [first, second] = [...form.querySelectorAll("input")].map((field) => readings(field, question));
  const answers = first.flatMap((one) => second?.map((other) => [one, other].sort((a, b) => a - b)) ?? [[one]]);
  const holds = (row, ends) => ends.every((end, index) => row.ranges[index].some(([low, high]) => low <= end && end <= high));
  const rows = answers.map((ends) => question.rows.find((row) => holds(row, ends)) ?? otherwise);
  return rows.find((row) => row.status === "right") ?? rows[0] ?? null;
}

function earlierWithSlip(form, slip) {
  const forms = [...document.querySelectorAll(".exercise-answer")];
  return forms.slice(0, forms.indexOf(form)).find((above) => verdict(above, questionOf(above))?.slip === slip);
}

const REQUESTS = {
  choice: "Choose an answer first.",
  number: "Type one number, such as 1.5.",
  row: "Type one whole number.",
  interval: "Type one number in each box.",
};

export function markTypedAnswer(form) {
  const question = questionOf(form);
  const row = verdict(form, question);
  if (!row) return ["unread", REQUESTS[question.kind]];
  if (row.status === "right") return ["right", "Correct.", make("span", {}, row.message.replace(/^Right\./, ""))];
  const earlier = row.slip && earlierWithSlip(form, row.slip)?.dataset.name;
  if (earlier) return ["wrong", "Not yet. ", make("span", {}, `This follows from the same slip as ${earlier}. Correct that first.`)];
  const why = make("span", {}, row.message);
  const [title, address] = question.lessons[row.lesson] ?? [];
  if (title) why.append(" Read: ", make("a", { href: new URL(address, SITE) }, title), ".");
  return ["wrong", "Not yet. ", why];
}
