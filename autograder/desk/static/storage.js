// Keeps values in this browser through a reload. Where it refuses, they last until the page closes.

import { desk } from "desk/state.js";

const unkept = new Map();
const full = key => `clinreg/${desk.listing.id}/${key}`;

export const isKeeping = () => unkept.size === 0;

export function keep(key, value) {
  try {
    localStorage.setItem(full(key), JSON.stringify(value));
    unkept.delete(key);
  } catch {
    unkept.set(key, value);
  }
}

export function kept(key) {
  return unkept.get(key) ?? orElse(null, () => JSON.parse(localStorage.getItem(full(key))));
}

export function forget(key) {
  unkept.delete(key);
  orElse(null, () => localStorage.removeItem(full(key)));
}

/** The values whose keys start so, in the order of their keys. */
export function keptUnder(prefix) {
  const stored = orElse([], () => Object.keys(localStorage)).filter(key => key.startsWith(full(prefix)));
  const keys = new Set([...stored.map(key => key.slice(full("").length)), ...unkept.keys()]);
  return [...keys].filter(key => key.startsWith(prefix)).sort().map(kept);
}

function orElse(fallback, read) {
  try {
    return read();
  } catch {
    return fallback;
  }
}
