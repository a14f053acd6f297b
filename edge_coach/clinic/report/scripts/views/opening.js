// Shows a view that needs repetitions, once their parts of the export have been opened.

import { showPlace } from "../base/screens.js";
import { statusLine } from "../base/widgets.js";
import { withDetails } from "../records/details.js";

/**
 * Calls `draw` with copies of the sessions that have those tables' rows. A report keeps only the last opened.
 * With `isOptional`, rows that cannot be read give it no sessions.
 */
export function onceOpened(report, sessions, tables, draw, { isOptional = false } = {}) {
  const key = String([tables, sessions.map(({ id }) => id)]);
  if (report.opened?.key === key) return draw(report.opened.sessions);
  const status = statusLine();
  status.run("Opening…", async () => {
    const opened = await withDetails(report.record, sessions, tables).catch((error) => {
      if (isOptional) return [];
      throw error;
    });
    if (!status.node.isConnected) return; // the user has gone on
    report.opened = { key, sessions: opened };
    showPlace();
  });
  return status.node;
}
