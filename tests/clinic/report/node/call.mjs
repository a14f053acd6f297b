// Calls one of these functions for a Python test. Its argument comes in as JSON, and its result goes out so.

import { json } from "node:stream/consumers";
import { balancePath } from "../../../../edge_coach/clinic/report/scripts/checkups/balance.js";
import { csvTables } from "../../../../edge_coach/clinic/report/scripts/records/csv.js";
import { findingsOf } from "../../../../edge_coach/clinic/report/scripts/records/findings.js";
import { lastDays } from "../../../../edge_coach/clinic/report/scripts/records/periods.js";
import { linkRecord } from "../../../../edge_coach/clinic/report/scripts/records/record.js";
import { unpackTrace } from "../../../../edge_coach/clinic/report/scripts/records/traces.js";
import { compareEnds } from "../../../../edge_coach/clinic/report/scripts/records/trends.js";
import { upgrade } from "../../../../edge_coach/clinic/report/scripts/records/upgrade.js";

const FUNCTIONS = {
  upgrade,
  balancePath,
  traces: (all) => Promise.all(all.map(unpackTrace)),
  trendVerdicts: (histories) => histories.map((all) => compareEnds(all.slice(-7), all, 0).verdict),
  lastWeek(results) {
    const record = linkRecord(upgrade(results));
    return findingsOf(record, lastDays(7, record.lastDay));
  },
  csvFiles(results) {
    const tables = csvTables(linkRecord(upgrade(results)), { from: -Infinity, to: Infinity });
    return Object.fromEntries(tables.map(({ name, text }) => [name, text()]));
  },
};

console.log(JSON.stringify(await FUNCTIONS[process.argv[2]](await json(process.stdin))));
