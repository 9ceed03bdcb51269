// Talks to `clinreg mark`. Changes wait in an outbox, which outlasts a reload and a stopped server.

import { button, counted, h, say } from "desk/dom.js";
import { downloadMarks } from "desk/marks-file.js";
import { changed, desk } from "desk/state.js";
import { forget, isKeeping, keep, keptUnder } from "desk/storage.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 15_000;
const outbox = [];
let sending = null;
let trouble = "";
let onReply;

export async function ask(request, fields = {}, signal = undefined) {
  const response = await fetch(request, { method: "POST", body: JSON.stringify(fields), signal }).catch(() => {
    throw new Error("clinreg mark is not answering. Start it again, and open the address that it prints.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw Object.assign(new Error(await (isJson ? response.json() : response.text())), { status: response.status });
}

/** `listener` hears of each change, with the reason if it was refused. What an earlier page left unsaved is sent now. */
export function begin(listener) {
  onReply = listener;
  outbox.push(...keptUnder("outbox/"));
  flush();
}

export function send(changes, how) {
  const batch = { key: `outbox/${changes[0].at}/${changes[0].code}`, changes, how };
  outbox.push(batch);
  keep(batch.key, batch);
  flush();
}

export const unsaved = () => outbox.flatMap(batch => batch.changes);
export const wouldLoseMarks = () => outbox.length > 0 && (Boolean(trouble) || !isKeeping());

export async function allSaved() {
  await flush();
  if (outbox.length) throw new Error(trouble);
}

function flush() {
  sending ??= sendAll().finally(() => {
    sending = null;
    if (outbox.length) setTimeout(flush, RETRY_MS);
    changed("status");
  });
  return sending;
}

async function sendAll() {
  while (outbox.length) {
    const { key, changes, how } = outbox[0];
    let replies;
    try {
      replies = await ask("save", { changes, how }, AbortSignal.timeout(PATIENCE_MS));
    } catch (error) {
      trouble = error.message;
      if (error.status !== 400) return;
      replies = changes.map(() => error.message);
    }
    trouble = "";
    outbox.shift();
    forget(key);
    changes.forEach((change, at) => onReply(change, replies[at]));
  }
}

export function stateOf(question, code) {
  if (!unsaved().some(change => change.question === question && change.code === code)) return "Saved";
  return trouble ? "Not saved" : "Saving";
}

export function status() {
  if (!outbox.length) return h("span.badge.right", {}, "All saved");
  return trouble ? h("span.badge.wrong", {}, "Not saved") : h("span.badge.waiting", {}, "Saving…");
}

export function alert() {
  if (!trouble) return null;
  const download = () => {
    const file = downloadMarks(unsaved());
    say(`Take it in with: clinreg mark ${desk.listing.exercise} --merge ${file}`);
  };
  const safety = isKeeping() ? "This browser keeps them, and sends them as soon as it can." : "Do not close this page.";
  const count = h("strong", {}, `Not saved: ${counted(unsaved().length, "change")}. `);
  return h("p.alert", {}, h("span", {}, count, `${trouble} ${safety}`), button("Download them", download));
}
