// One patient's exports, from however many devices and keys, read as if they were one.

import { groupBy } from "../base/arithmetic.js";
import { dayOf, wallMs } from "../base/calendar.js";
import { beginsWith, inUse, mergeTables, oldestFirst, setUpMsOf } from "../records/merge.js";
import { linkRecord } from "../records/record.js";

/** Gives the `record` of the recent weeks, and the `source` of the whole report. */
export async function patientOf(exports) {
  const current = inUse(exports);
  const inOrder = oldestFirst(exports).sort((a, b) => (a === current) - (b === current));
  let inReport = [];
  const results = async () => {
    const { opened, remains } = await openAll(oldestFirst(exports).reverse());
    const histories = inOrder.map((each) => opened.get(each) ?? remains.get(each)).filter(Boolean);
    inReport = [...opened.keys()];
    const damaged = [...remains.keys()].map(({ name }) => name);
    return { ...current.digest, ...mergeTables(histories), damaged, joined: histories.length };
  };
  const findDamage = async () =>
    (await Promise.all(inReport.map((each) => each.findDamage?.()))).includes(true);
  const digests = inOrder.map(({ digest }) => digest);
  const recent = linkRecord({ ...current.digest, ...mergeTables(digests) });
  // A replaced device that is exported late has a digest of later days than those of the caseload's line.
  const isLate = ({ time, clock_trusted: isSet }) => isSet && dayOf(wallMs(time)) > recent.lastDay;
  return {
    record: digests.some(isLate) ? linkRecord(await results()) : recent,
    source: { results, findDamage, device: deviceOf(current, exports) },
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
  return { ...current.device, revision, others, setUpAt: current.digest.set_up_at };
}

/** Opens each export that adds anything. `remains` has what the damaged ones still show. */
async function openAll(longestFirst) {
  const [opened, broken] = [new Map(), new Map()];
  const isCovered = async ({ digest }) =>
    (await Promise.all([...opened.values()].map((results) => beginsWith(results, digest)))).includes(true);
  for (const each of longestFirst) {
    if (await isCovered(each)) continue;
    const { results, isWhole } = await each.open();
    (isWhole ? opened : broken).set(each, results ?? each.digest);
  }
  const remains = new Map();
  for (const [each, results] of broken) if (!(await isCovered(each))) remains.set(each, results);
  return { opened, remains };
}
