// What the page was given, what the browser keeps for it, and the files it saves.

import { el } from "./dom.js";

export function blockText(id) {
  return document.getElementById(id)?.textContent;
}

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

export function saveFile(name, text) {
  el("a", { download: name, href: URL.createObjectURL(new Blob([text])) }).click();
}

export function saveJson(name, value) {
  saveFile(name, `${JSON.stringify(value, null, 2)}\n`);
}
