// What a mark is worth, what is suggested, and how a typed mark is read.

export const points = value => String(Math.round(value * 100) / 100).replace("-", "−");
export const isGiven = mark => mark.ticks !== null || mark.typed !== null;
export const isSettled = mark => isGiven(mark) && !mark.outdated;
export const sameMark = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function scoreOf(question, mark) {
  if (mark.ticks === null) return mark.typed;
  const ticked = question.items.filter(item => mark.ticks.includes(item.id));
  return Math.min(question.points, Math.max(0, ticked.reduce((sum, item) => sum + item.points, 0)));
}

export const outOf = (question, mark) => `${points(scoreOf(question, mark))} of ${points(question.points)}`;

/** The items whose checks all passed. Null if there are none, so that a zero is never one key away. */
export function suggestedTicks(question, answer) {
  if (answer.blank) return [];
  const passed = item => item.checks.length && item.checks.every(check => answer.checks[check]?.passed);
  const ticks = question.items.filter(passed).map(item => item.id);
  return ticks.length ? ticks : null;
}

/** Gives `value`, which is null for an empty box, or else the `problem`. */
export function readNumber(text, least, most) {
  const tidy = text.trim().replace("−", "-").replace(/^(\d*) *½$/, "$1.5").replace(",", ".");
  if (!tidy) return { value: null };
  // 1/2 may mean a half, or one point out of two.
  if (tidy.includes("/")) return { problem: "Write the points alone, without a slash. A half is 0.5 or 0,5." };
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(tidy)) return { problem: `“${text.trim()}” is not a number.` };
  const value = Number(tidy);
  if (value < least || value > most) return { problem: `Give a number from ${points(least)} to ${points(most)}.` };
  return { value };
}
