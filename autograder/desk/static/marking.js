// Gives marks and takes them back. A mark shows at once, and the marker is told if it is then refused.

import { counted, say } from "desk/dom.js";
import * as pack from "desk/pack.js";
import * as server from "desk/server.js";
import { changed, desk, fail, questionNamed, rowOf, start } from "desk/state.js";
import { forget, keep, keptUnder } from "desk/storage.js";

export const backend = start.pack ? pack : server;
/** Changes that were refused, until the marker has looked at each. */
export const refusals = new Map();

const SUMMARIES_AT_ONCE = 100;
const PREPARE_AFTER_MS = 200;
const steps = [];
const saved = [];
let lastMoment = 0;
let loading = null;

const placeOf = change => `${change.question}/${change.code}`;

export async function begin() {
  desk.listing = await backend.ask("listing");
  for (const refusal of keptUnder("refused/")) refusals.set(placeOf(refusal.change), refusal);
  backend.begin(onReply);
  adopt(desk.listing, []);
  // If the key does not load, each written answer says so.
  if (!start.pack) setTimeout(() => backend.ask("prepare").catch(() => {}), PREPARE_AFTER_MS);
}

/** Reads the gradebook again. What was marked while it was being read is laid over it. */
export async function refresh() {
  await loading?.catch(() => {});
  const from = saved.length;
  loading = backend.ask("listing").then(listing => adopt(listing, saved.slice(from)));
  return loading;
}

function adopt(listing, savedSince) {
  for (const question of listing.questions) question.byCode = new Map(question.rows.map(row => [row.code, row]));
  desk.listing = listing;
  [...savedSince, ...backend.unsaved()].forEach(show);
  changed();
  // After the first answer has been asked for, since the server does one thing at a time.
  if (!isSummarised()) setTimeout(() => summarise(listing).catch(fail));
}

/** In a large class, the texts for the search and the groups for the gallery come after the listing. */
export const isSummarised = () => desk.listing.questions.every(question => question.rows.every(row => row.group));

async function summarise(listing) {
  const codes = listing.questions[0].rows.filter(row => !row.group).map(row => row.code);
  for (let at = 0; at < codes.length; at += SUMMARIES_AT_ONCE) {
    const some = codes.slice(at, at + SUMMARIES_AT_ONCE);
    const found = await backend.ask("summaries", { codes: some });
    if (desk.listing !== listing) return;
    for (const { name, byCode } of listing.questions) {
      for (const code of some) Object.assign(byCode.get(code), found[code]?.[name] ?? { group: `identical ${code}` });
    }
  }
  // Drawing again would disturb a marker who is typing, and only these two need it.
  if (desk.screen === "gallery" || document.getElementById("search")?.value) changed();
}

function show(change) {
  const row = rowOf(change.question, change.code);
  if (row?.version === change.version) row.mark = change.after;
}

/** `marks` pairs each row with what is to change in its mark. */
export function give(question, marks, how) {
  const { name, basis, points } = question;
  const changes = marks.map(([{ code, version, mark }, news]) => {
    return { code, question: name, version, basis, points, before: mark, after: { ...mark, ...news } };
  });
  steps.push({ changes, how });
  send(changes, how);
}

function send(changes, how) {
  lastMoment = Math.max(Date.now(), lastMoment + 1);
  const at = new Date(lastMoment).toISOString();
  changes.forEach(change => {
    show(change);
    dropRefusal(change);
  });
  backend.send(changes.map(change => ({ ...change, at })), how);
}

let isRefreshDue = false;

function onReply(change, reason) {
  if (!reason) return saved.push(change);
  const refusal = { change, reason };
  refusals.set(placeOf(change), refusal);
  keep(`refused/${placeOf(change)}`, refusal);
  for (const step of steps) step.changes &&= step.changes.filter(each => placeOf(each) !== placeOf(change));
  if (isRefreshDue) return;
  isRefreshDue = true;
  setTimeout(() => {
    isRefreshDue = false;
    refresh().catch(fail);
  });
}

export function dropRefusal(change) {
  if (refusals.delete(placeOf(change))) forget(`refused/${placeOf(change)}`);
}

export async function changeRubric(question, items, isUndo = false) {
  await backend.allSaved();
  const count = await backend.ask("rubric", { question: question.name, basis: question.basis, items });
  await refresh();
  if (!isUndo) steps.push({ name: question.name, items: question.items, basis: questionNamed(question.name).basis });
  say(`The rubric is ${isUndo ? "as it was" : "saved"}. ${counted(count, "mark")} changed with it.`);
}

/** Gives the changes that it took back, so that the screen can return to them. */
export async function undo() {
  while (steps.at(-1)?.changes?.length === 0) steps.pop();
  const step = steps.pop();
  if (!step) return say("There is nothing to undo.");
  if (step.items) return changeRubric({ ...questionNamed(step.name), basis: step.basis }, step.items, true);
  const reversed = step.changes.map(change => {
    const basis = questionNamed(change.question)?.basis ?? change.basis;
    return { ...change, basis, before: change.after, after: change.before };
  });
  send(reversed, "undo");
  say(`Undid ${counted(reversed.length, "change")}.`);
  return step;
}
