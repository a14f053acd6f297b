// Starts the page as a local report or the clinic's page, by the blocks that it holds.

import { fromBase64, unpackJson } from "./base/bytes.js";
import { storedValue } from "./base/page.js";
import { remember } from "./base/place.js";
import { goTo, showPlace } from "./base/screens.js";
import { tellLongTables } from "./base/widgets.js";
import { unlockClinicScreen, welcomeScreen } from "./clinic/passphrase.js";
import { guardUnsavedEdits } from "./plan/drafts.js";
import { openReport } from "./views/report.js";

const PARTS = document.getElementById("parts"); // the browser goes on filling it, though a screen takes its place
const PARSED = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

function unpackBlock({ textContent }) {
  return unpackJson(fromBase64(textContent));
}

async function ownResults() {
  const results = await unpackBlock(document.getElementById("results"));
  const read = (number) => PARSED.then(() => unpackBlock(PARTS.querySelector(`#part-${number}`)));
  return { ...results, parts: results.parts.map((part, number) => ({ ...part, read: () => read(number) })) };
}

history.scrollRestoration = "manual"; // the browser would scroll before the screen is drawn
addEventListener("popstate", showPlace);
addEventListener("scrollend", () => remember({ scrollY }));
addEventListener("beforeprint", tellLongTables);
addEventListener("afterprint", tellLongTables);
addEventListener("beforeunload", guardUnsavedEdits);
if (document.getElementById("results")) openReport({ results: ownResults });
else PARSED.then(() => goTo(storedValue("clinic") ? unlockClinicScreen : welcomeScreen));
