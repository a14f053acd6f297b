// One patient's exports, from however many devices and keys, read as if they were one.

import { groupBy } from "../base/arithmetic.js";
import { dayOf, wallMs } from "../base/calendar.js";
import { beginsWith, inUse, mergeTables, oldestFirst, setUpMsOf } from "../records/merge.js";
import { linkRecord } from "../records/record.js";

/** Gives the `record` of the recent weeks, and the `source` of the whole report. */
export async function patientOf(exports) {
  const current = inUse(exports);
  const inOrder = oldestFirst(exports).sort((a, b) => (a === current) - (b === current));
  let withTraces = [];
  const results = async () => {
    const { opened, remains } = await openAll(oldestFirst(exports).reverse());
    const histories = inOrder.map((each) => opened.get(each) ?? remains.get(each)).filter(Boolean);
    withTraces = [...opened.keys()];
    const damaged = [...remains.keys()].map(({ name }) => name);
    return { ...current.digest, ...mergeTables(histories), damaged, joined: histories.length };
  };
  const traces = async () => {
    const parts = await Promise.all(withTraces.map((each) => each.traces()));
    return { tables: { traces: parts.flatMap(({ tables }) => tables.traces) } };
  };
  const digests = inOrder.map(({ digest }) => digest);
  const recent = linkRecord({ ...current.digest, ...mergeTables(digests) });
  // A replaced device that is exported late has a digest of later days than those of the caseload's line.
  const isLate = ({ time, clock_trusted: isSet }) => isSet && dayOf(wallMs(time)) > recent.lastDay;
  return {
    record: digests.some(isLate) ? linkRecord(await results()) : recent,
    source: { results, traces, device: deviceOf(current, exports) },
  };
}

/** The device in use, with the patient's other enrolments. One that it has replaced is `isRetired`. */
function deviceOf(current, exports) {
  const enrolments = groupBy(exports, ({ device }) => device.enrolment);
  enrolments.delete(current.device.enrolment);
  const others = [...enrolments.values()].map((group) => ({
    ...group[0].device,
    isRetired: group.every(({ digest }) => setUpMsOf(digest) < setUpMsOf(current.digest)),
  }));
  const revision = Math.max(...exports.map(({ digest }) => digest.plan.revision));
  return { ...current.device, revision, others };
}

/** Opens each export that adds anything. The rows that a damaged one still shows are marked `isUnfiled`. */
async function openAll(longestFirst) {
  const [opened, broken] = [new Map(), new Map()];
  const isCovered = ({ digest }) => [...opened.values()].some((results) => beginsWith(results, digest));
  for (const each of longestFirst) {
    if (isCovered(each)) continue;
    const { results, isWhole } = await each.open();
    (isWhole ? opened : broken).set(each, results ?? structuredClone(each.digest));
  }
  const remains = new Map([...broken].filter(([each]) => !isCovered(each)));
  for (const { tables } of remains.values()) {
    for (const row of Object.values(tables).flat()) row.isUnfiled = true;
  }
  return { opened, remains };
}
