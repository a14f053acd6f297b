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

function recordOf(results) {
  for (const part of results.parts ?? []) part.read = async () => part.content;
  return linkRecord(upgrade(results));
}

const FUNCTIONS = {
  async upgrade(results) {
    const { tables, parts, lost_sessions } = upgrade(results);
    for (const { table, read } of parts) tables[table] = await read();
    return { tables, lost_sessions };
  },
  balancePath,
  traces: (all) => Promise.all(all.map(unpackTrace)),
  trendVerdicts: (histories) => histories.map((all) => compareEnds(all.slice(-7), all, 0).verdict),
  lastWeek(results) {
    const record = recordOf(results);
    return findingsOf(record, lastDays(7, record.lastDay));
  },
  async csvFiles(results) {
    const tables = csvTables(recordOf(results), { from: -Infinity, to: Infinity });
    const named = async ({ name, file }) => [name, await (await file()).text()];
    return Object.fromEntries(await Promise.all(tables.map(named)));
  },
};

console.log(JSON.stringify(await FUNCTIONS[process.argv[2]](await json(process.stdin))));
