// The device's health and its log.

import { groupBy, newestFirst } from "../base/arithmetic.js";
import { whenText } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { badge, card, facts, longTable, numeric, table } from "../base/widgets.js";
import { counted, HEALTH_NAMES, nameIn, UNKNOWN, whole } from "../base/wording.js";
import { PRODUCT } from "../product.js";
import { doneIn } from "../records/dose.js";
import { isFault } from "../records/findings.js";
import { within } from "../records/periods.js";
import { everySession } from "../records/record.js";

export function deviceTab({ record, period }) {
  const rows = newestFirst(within(period, record.tables.health));
  const faults = [...groupBy(rows.filter(isFault), ({ kind }) => kind)];
  const faultLine = ([kind, each]) => [nameIn(HEALTH_NAMES, kind), whole(each.length), whenText(each[0])];
  const logLine = (row) => {
    const name = nameIn(HEALTH_NAMES, row.kind);
    return [
      whenText(row),
      isFault(row) ? badge("caution", name) : name + (row.cleared ? ": over" : ""),
      detailOf(row),
    ];
  };
  return [
    card("Device", deviceFacts(record)),
    card(
      "Faults",
      faults.length
        ? table(["Fault", numeric("Times"), "Last began"], faults.map(faultLine))
        : el("p", {}, "None is recorded in this period."),
    ),
    rows.length > 0 && card("Log", longTable(["When", "Event", "Detail"], rows, logLine)),
  ];
}

function deviceFacts(record) {
  const {
    software_version: version,
    clock_trusted: isClockSet,
    tables: { sessions },
  } = record;
  const counts = { ...record.counts, repetitions: doneIn(everySession(record)) };
  const last = sessions.findLast(({ model }) => model);
  return facts({
    Software: `${version}; this page is ${PRODUCT.version}`,
    Clock: isClockSet ? "Set" : "Not set, so new results have no dates",
    Tracking: last ? `${last.model} on ${last.backend}` : UNKNOWN,
    Stored: ["visit", "session", "repetition"].map((noun) => counted(counts[`${noun}s`], noun)).join(", "),
  });
}

/** Shows a detail's last line and folds the rest: of a crash, only that line says what happened. */
function detailOf({ detail }) {
  const lines = detail.trim().split("\n");
  return lines.length > 1
    ? el("details", {}, el("summary", {}, lines.at(-1)), el("pre", {}, detail))
    : detail;
}
