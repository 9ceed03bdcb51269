// Marks the questions of a page. A mark is a result ("right", "wrong" or "unread"), a message and a reason.

import { saveAnswer, savedAnswers } from "./store.js";
import { markTypedAnswer } from "./typed-answer.js";
import { readNumber, unitKey } from "./typed-number.js";

/** The typed values in the question's own unit, or else a request that says how to give the answer. */
function inUnit({ values, unit, plusMinus }, { units = "", takesPlusMinus }) {
  const spellings = units.split(",");
  const isProportion = units === "proportion";
  if (plusMinus && takesPlusMinus === undefined) return "Give one number, without ±.";
  if (!unit || spellings.map(unitKey).includes(unit)) return values;
  if (unit === "%" && isProportion) return values.map((value) => value / 100);
  if (units && !isProportion) return `Give the answer in ${spellings[0]}.`;
  return unit === "%" ? "Give this answer as a plain number, not as a percentage." : "Type the number alone.";
}

function markNumber(form, field) {
  const typed = readNumber(field.value);
  if (!typed) return ["unread", "Type a number, such as 1.5."];
  const values = inUnit(typed, field.dataset);
  if (typeof values === "string") return ["unread", values];
  // The margin keeps an answer at the very edge of the tolerance from failing on binary rounding.
  const gives = ({ dataset: { answer, tolerance } }, factor = 1) =>
    values.some((value) => Math.abs(value * factor - answer) <= Number(tolerance) + 1e-9 * Math.abs(answer));
  if (gives(field)) {
    form.querySelector(".selfcheck-key").open = true;
    return ["right", "Correct."];
  }
  const slip = [...form.querySelectorAll(".selfcheck-slip")].find((named) => gives(named));
  if (slip) return ["wrong", "Not quite. ", slip];
  if (gives(field, -1)) return ["wrong", "Not quite. Check the sign."];
  if (gives(field, 100)) return ["wrong", "Not quite. That is 100 times too small: check the unit or the percentage."];
  if (gives(field, 0.01)) return ["wrong", "Not quite. That is 100 times too large: check the unit or the percentage."];
  return ["wrong", "Not quite. Try again, or show the answer."];
}

function markChoice(form) {
  const option = form.querySelector("input:checked")?.closest(".selfcheck-option");
  if (!option) return ["unread", "Choose an answer first."];
  option.classList.add("selfcheck-tried");
  const why = option.querySelector(".selfcheck-why");
  return option.matches(".selfcheck-right") ? ["right", "Correct.", why] : ["wrong", "Not quite. Try again.", why];
}

function report(form, result = "", message = "", why = null) {
  const reason = document.createElement("span");
  // An option's explanation already shows beside it. Only a screen reader needs it again, with the verdict.
  reason.className = why?.matches(".selfcheck-why") ? "selfcheck-spoken" : "selfcheck-reason";
  reason.append(...(why?.cloneNode(true).childNodes ?? []));
  form.dataset.result = result;
  form.querySelector(".selfcheck-feedback").replaceChildren(message, reason);
}

/** Make a question answerable. Unless it `startsBlank`, it shows the answer that was last given. */
export function startSelfCheck(form, { remembers = true, startsBlank = !remembers } = {}) {
  const id = form.querySelector(".selfcheck-question").id;
  const field = form.querySelector("[data-units]");
  const inputs = [...form.querySelectorAll("input")];
  const held = (input) => (input.type === "radio" ? "checked" : "value");
  const mark = () => {
    const outcome = form.dataset.verdicts ? markTypedAnswer(form) : field ? markNumber(form, field) : markChoice(form);
    report(form, ...outcome);
    return outcome[0];
  };
  form.addEventListener("input", () => report(form));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const result = mark();
    const given = inputs.map((input) => input[held(input)]);
    if (remembers && result !== "unread") saveAnswer(id, given, result);
  });
  const saved = !startsBlank && savedAnswers()[id];
  if (!saved) return;
  inputs.forEach((input, index) => (input[held(input)] = saved.given[index] ?? ""));
  mark();
}
