// Starts the page as a local report or the clinic's page, by the blocks that it holds.

import { fromBase64, unpackJson } from "./base/bytes.js";
import { blockText, storedValue } from "./base/page.js";
import { goTo, showScreen } from "./base/screens.js";
import { unlockClinicScreen, welcomeScreen } from "./clinic/passphrase.js";
import { openReport } from "./views/report.js";

function start() {
  const plain = (id) => () => unpackJson(fromBase64(blockText(id)));
  if (blockText("results")) openReport({ results: plain("results"), traces: plain("traces") });
  else goTo(storedValue("clinic") ? unlockClinicScreen : welcomeScreen);
}

addEventListener("popstate", showScreen);
addEventListener("DOMContentLoaded", start);
