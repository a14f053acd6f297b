// Gives a version-1 export the dates, verdicts and summaries that later exports carry.
//
// Frozen: it repeats records/dates.py and records/verdicts.py for rows that will never change again, and a test
// holds it to their answers. Nothing else on the page decides any of these.

import { groupBy, isKnown, mean, median, sum } from "../base/arithmetic.js";

const REFERENCE_TABLES = ["plans", "visits", "sessions", "balance_checks", "face_checks", "health"];
const QUANTITIES = {
  trunk_forward: ["forward_deg"],
  trunk_rotation: ["rotation_deg"],
  shoulder_elevation: ["elevation_cm"],
  other: ["tilt_deg", "backward_deg"],
};

export function addDerivedFields({ tables, time, clock_trusted: isClockSet }) {
  const references = REFERENCE_TABLES.flatMap((name) => tables[name]);
  const dateOf = dateFinder(references, isClockSet ? time.slice(0, 10) : null);
  for (const row of Object.values(tables).flat()) row.date = dateOf(row);
  for (const row of tables.repetitions) row.verdicts = verdictsOf(row);
  const bySession = groupBy(tables.repetitions, (row) => row.session_id);
  for (const row of tables.sessions) row.summary = summaryOf(bySession.get(row.id) ?? []);
}

function dateFinder(references, today) {
  const trusted = references.filter((row) => row.clock_trusted).sort((a, b) => a.sequence - b.sequence);
  const byBoot = new Map(trusted.map((row) => [row.boot_id, row]));
  return (row) => {
    if (row.clock_trusted) return { time: timeAfter(row.time, 0), status: "exact" };
    const reference = byBoot.get(row.boot_id);
    if (reference)
      return { time: timeAfter(reference.time, row.uptime_s - reference.uptime_s), status: "repaired" };
    const next = countBefore(trusted, row.sequence);
    const days = [trusted[next - 1]?.time.slice(0, 10) ?? null, trusted[next]?.time.slice(0, 10) ?? today];
    if (days.every(isKnown)) days.sort();
    return { time: null, status: "unknown", earliest_day: days[0], latest_day: days[1] };
  };
}

/** An ISO time so many seconds later, in whole seconds and with the same offset. */
function timeAfter(time, seconds) {
  const [, wall, fraction, offset] = time.match(/^(.{19})(\.\d+)?(.*)$/);
  const shiftMs = 1000 * Math.floor(Number(fraction ?? 0) + seconds);
  const shifted = shiftMs ? new Date(Date.parse(`${wall}Z`) + shiftMs).toISOString().slice(0, 19) : wall;
  return shifted + offset.replace("Z", "+00:00");
}

function countBefore(sorted, sequence) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle].sequence < sequence) low = middle + 1;
    else high = middle;
  }
  return low;
}

function verdictsOf({ compensations, peaks, score }) {
  const judged = isKnown(score);
  const verdict = (isSeen, isMeasured) => isSeen || (judged && isMeasured ? false : null);
  const verdicts = { judged, compensated: verdict(compensations.length > 0, true) };
  for (const [pattern, keys] of Object.entries(QUANTITIES)) {
    const isMeasured = keys.every((key) => isKnown(peaks[key]));
    verdicts[pattern] = verdict(compensations.includes(pattern), isMeasured);
  }
  return verdicts;
}

export function summaryOf(repetitions) {
  const column = (key) => repetitions.map((row) => row[key]);
  const tallyOf = (key) => {
    const known = repetitions.map(({ verdicts }) => verdicts[key]).filter(isKnown);
    return { judged: known.length, flagged: known.length ? sum(known) : null };
  };
  return {
    done: repetitions.length,
    reached: sum(column("reached")),
    compensated: tallyOf("compensated"),
    patterns: Object.fromEntries(Object.keys(QUANTITIES).map((pattern) => [pattern, tallyOf(pattern)])),
    helped: { judged: 0, flagged: null },
    different_movement: { judged: 0, flagged: null },
    rest_changes: [],
    elbow_deg: null,
    score: rounded(mean(column("score"))),
    judged_share: rounded(mean(column("judged_share"))),
    reach: rounded(median(column("reach"))),
    range_deg: rounded(median(column("range_deg"))),
    smoothness: rounded(median(column("smoothness"))),
  };
}

function rounded(average) {
  return isKnown(average) ? Math.floor(average * 1e6 + 0.5) / 1e6 : null;
}
