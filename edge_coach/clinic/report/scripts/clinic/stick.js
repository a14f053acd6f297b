// Reads a whole stick: the newest export of each patient, those in pain first.

import { groupBy, ratio } from "../base/arithmetic.js";
import { wallMs } from "../base/calendar.js";
import { WEEK_DAYS } from "../product.js";
import { compensationOf } from "../records/compensation.js";
import { answerCounts, CONCERNS, concernsOf } from "../records/concerns.js";
import { doseOf } from "../records/dose.js";
import { earlierAlertsOf } from "../records/findings.js";
import { lastDays, within } from "../records/periods.js";
import { linkRecord, withoutLeftOut } from "../records/record.js";
import { blocksOfFile, unlockExport } from "./exports.js";

const FILES_AT_ONCE = 16;
const PAGE_NAME = /^[^.].*\.html?$/i; // a Mac leaves a hidden twin beside each file

export async function readStick(files, ring) {
  const waiting = files.filter(({ name }) => PAGE_NAME.test(name));
  const [found, refused] = [[], []];
  const work = async () => {
    for (let file; (file = waiting.pop());) {
      try {
        const source = await unlockExport(blocksOfFile(file), ring);
        if (source) found.push({ source, digest: await source.digest() });
      } catch (error) {
        refused.push({ name: file.name, error });
      }
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  const enrolments = [...groupBy(found, ({ source }) => source.device.enrolment).values()];
  return { patients: enrolments.flatMap(newestOfEachHistory).map(caseOf).sort(byUrgency), refused };
}

/** Picks one export for each history, since a replacement that began afresh must not be hidden by the old. */
function newestOfEachHistory(exports) {
  const firstPlanOf = ({ digest }) => digest.tables.plans[0]?.id;
  const histories = exports.some(firstPlanOf)
    ? groupBy(exports.filter(firstPlanOf), firstPlanOf).values()
    : [exports];
  return [...histories].map((history) => history.reduce(newerExport));
}

/** The newer of two by what they hold, since the device's clock may be wrong. */
function newerExport(a, b) {
  const lead = a.digest.sequence - b.digest.sequence || a.digest.plan.revision - b.digest.plan.revision;
  return (lead || wallMs(a.digest.time) - wallMs(b.digest.time)) >= 0 ? a : b;
}

function caseOf({ source, digest }) {
  const record = linkRecord(digest);
  const week = lastDays(WEEK_DAYS, record.lastDay);
  const visits = within(week, record.tables.visits);
  return {
    source,
    record,
    visits,
    concerns: concernsOf(visits),
    earlierAlerts: earlierAlertsOf(record, week),
    answers: answerCounts(visits),
    dose: doseOf(record, week),
    compensation: compensationOf(withoutLeftOut(within(week, record.tables.sessions))),
  };
}

/** Orders patients by the gravest concern, then no visits, then how often, then the least exercise. */
function byUrgency(a, b) {
  const keys = ({ concerns, earlierAlerts, visits, dose }) => {
    const rank = concerns[0]?.rank ?? CONCERNS.length;
    const isPainful = concerns.length > 0 && concerns[0].tone !== "plain";
    const times = concerns.filter((each) => each.rank === rank).length;
    return [
      isPainful ? rank : CONCERNS.length,
      -earlierAlerts.length,
      Math.sign(visits.length),
      rank,
      -times,
      ratio(dose.done, dose.prescribed) ?? 0,
    ];
  };
  const [ofA, ofB] = [keys(a), keys(b)];
  const difference = ofA.map((key, at) => key - ofB[at]).find(Boolean);
  return difference ?? a.record.patient.localeCompare(b.record.patient);
}
