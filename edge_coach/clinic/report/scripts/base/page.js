// What the page was given, what the browser keeps for it, and the files it saves.

function blockText(id) {
  return document.getElementById(id)?.textContent;
}

const keptForNow = new Map();

/** Never a secret, a patient's code or a result: every local file can read the browser's storage. */
function keep(name, value) {
  keptForNow.set(name, value);
  try {
    localStorage.setItem(`edge-coach/${name}`, JSON.stringify(value));
  } catch {
    // A locked-down browser may keep nothing. The value then lasts as long as the page.
  }
}

function kept(name) {
  try {
    return keptForNow.get(name) ?? JSON.parse(localStorage.getItem(`edge-coach/${name}`));
  } catch {
    return null;
  }
}

function saveFile(name, text) {
  el("a", { download: name, href: URL.createObjectURL(new Blob([text])) }).click();
}

function saveJson(name, value) {
  saveFile(name, `${JSON.stringify(value, null, 2)}\n`);
}
