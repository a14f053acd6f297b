// Starts the page as a local report or the clinic's page, by the blocks that it holds.

import { fromBase64, unpackJson } from "./base/bytes.js";
import { blockText, storedValue } from "./base/page.js";
import { remember } from "./base/place.js";
import { goTo, showPlace } from "./base/screens.js";
import { tellLongTables } from "./base/widgets.js";
import { unlockClinicScreen, welcomeScreen } from "./clinic/passphrase.js";
import { guardUnsavedEdits } from "./plan/drafts.js";
import { openReport } from "./views/report.js";

function start() {
  const block = (id) => unpackJson(fromBase64(blockText(id)));
  const results = async () => {
    const outline = await block("results");
    outline.parts.forEach((part, number) => (part.read = () => block(`part-${number}`)));
    return outline;
  };
  if (document.getElementById("results")) openReport({ results });
  else goTo(storedValue("clinic") ? unlockClinicScreen : welcomeScreen);
}

history.scrollRestoration = "manual"; // the browser would scroll before the screen is drawn
addEventListener("popstate", showPlace);
addEventListener("scrollend", () => remember({ scrollY }));
addEventListener("beforeprint", tellLongTables);
addEventListener("afterprint", tellLongTables);
addEventListener("beforeunload", guardUnsavedEdits);
addEventListener("DOMContentLoaded", start);
