// A reply that a screen needs. Asking for it draws the screen again when it has come.

import { backend } from "desk/marking.js";
import { changed, fail } from "desk/state.js";

const replies = new Map();

/** Undefined until then. Marks that are on their way are saved first, so that the reply includes them. */
export function fetched(request, fields = {}) {
  const key = JSON.stringify([request, fields]);
  if (!replies.has(key)) {
    const slot = {};
    replies.set(key, slot);
    backend.allSaved().then(() => backend.ask(request, fields)).then(reply => {
      slot.reply = reply;
      changed();
    }, fail);
  }
  return replies.get(key).reply;
}

export const forgetFetched = () => replies.clear();
