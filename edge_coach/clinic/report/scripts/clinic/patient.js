// One patient's exports, from however many devices and keys, read as if they were one.

import { groupBy } from "../base/arithmetic.js";
import { beginsWith, inUse, mergeTables, setUpMsOf } from "../records/merge.js";
import { linkRecord } from "../records/record.js";
import { DamagedExport } from "./exports.js";

/** Gives the `record` of the recent weeks, and the `source` of the whole report. */
export function patientOf(exports) {
  const current = inUse(exports);
  const longestFirst = [...exports].sort(
    (a, b) => b.digest.sequence - a.digest.sequence || a.name.localeCompare(b.name),
  );
  let withTraces = [];
  const results = async () => {
    const { histories, whole, damaged } = await openAll(longestFirst);
    withTraces = whole;
    return { ...current.digest, ...mergeTables(histories), damaged };
  };
  const traces = async () => {
    const parts = await Promise.all(withTraces.map((each) => each.traces()));
    return { tables: { traces: parts.flatMap(({ tables }) => tables.traces) } };
  };
  const digests = longestFirst.map(({ digest }) => digest);
  return {
    record: linkRecord({ ...current.digest, ...mergeTables(digests) }),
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

/** Opens each export that adds anything. What a damaged one still shows is marked `isUnfiled`. */
async function openAll(exports) {
  const [opened, broken] = [new Map(), new Map()];
  const isCovered = ({ digest }) => [...opened.values()].some((results) => beginsWith(results, digest));
  for (const each of exports) {
    if (isCovered(each)) continue;
    let results;
    try {
      results = await each.results();
      await each.checkTraces();
      opened.set(each, results);
    } catch (error) {
      if (!(error instanceof DamagedExport)) throw error;
      broken.set(each, results ?? structuredClone(each.digest));
    }
  }
  const damaged = [...broken.keys()].filter((each) => !isCovered(each));
  const remains = damaged.map((each) => broken.get(each));
  for (const row of remains.flatMap(({ tables }) => Object.values(tables).flat())) row.isUnfiled = true;
  return {
    histories: [...opened.values(), ...remains],
    whole: [...opened.keys()],
    damaged: damaged.map(({ name }) => name),
  };
}
