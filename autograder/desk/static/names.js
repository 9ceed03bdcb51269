// Names and ids reach the browser only when someone asks for them.

import { button, h } from "desk/dom.js";
import { backend } from "desk/marking.js";
import { changed, desk, fail } from "desk/state.js";

export async function toggleNames() {
  desk.names = desk.names ? null : await backend.ask("names").catch(error => fail(error) ?? null);
  changed();
}

export const askFirst = what => h("div.empty", {},
  h("h2", {}, "Names are hidden"), h("p", {}, `${what} shows who the students are.`),
  button("Show names", toggleNames, { id: "ask-names", key: "N", class: "primary" }));
