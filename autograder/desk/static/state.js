// What the screens share.

export const start = JSON.parse(document.getElementById("start").textContent);

export const desk = {
  listing: null,
  screen: "answers",
  questionName: "",
  code: "",
  /** By code. Null until someone asks for them. */
  names: null,
  error: "",
};

export const questionNamed = name => desk.listing.questions.find(each => each.name === name);
export const question = () => questionNamed(desk.questionName) ?? desk.listing.questions[0];
export const rowOf = (name, code) => questionNamed(name)?.byCode.get(code);
export const shortCode = code => code.slice(0, 6);
export const who = code => desk.names?.[code] ?? `Answer ${shortCode(code)}`;

/** `part` is "status" when only the state of saving has changed, so that typing is not disturbed. */
export function changed(part = "all") {
  document.dispatchEvent(new CustomEvent("desk-changed", { detail: part }));
}

export function go(place) {
  Object.assign(desk, place);
  changed();
}

export function fail(error) {
  desk.error = error.message;
  changed("status");
}
