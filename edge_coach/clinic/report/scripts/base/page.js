// What the browser keeps for the page, and the files it saves.

import { wallNowMs } from "./calendar.js";
import { el } from "./dom.js";

const memoryStore = new Map();

/** Stores a value in the browser. Never a secret, a patient's code or a result: any local file can read it. */
export function storeValue(name, value) {
  memoryStore.set(name, value);
  try {
    localStorage.setItem(`edge-coach/${name}`, JSON.stringify(value));
  } catch {
    // A locked-down browser may keep nothing. The value then lasts as long as the page.
  }
}

export function storedValue(name) {
  try {
    return memoryStore.get(name) ?? JSON.parse(localStorage.getItem(`edge-coach/${name}`));
  } catch {
    return null;
  }
}

let lastSavedMs = 0;

/**
 * Saves a file, and returns its name. The time is added to that, never the same twice: a browser would
 * call a second file "plan (1)", and the page would name the first.
 */
export function saveFile(name, content) {
  lastSavedMs = Math.max(wallNowMs(), lastSavedMs + 1000);
  const time = new Date(lastSavedMs).toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  const download = name.replace(/\.\w+$/, `-${time}$&`);
  el("a", { download, href: URL.createObjectURL(new Blob([content])) }).click();
  return download;
}

export function saveJson(name, value) {
  return saveFile(name, `${JSON.stringify(value, null, 2)}\n`);
}
