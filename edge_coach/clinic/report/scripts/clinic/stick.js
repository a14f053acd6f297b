// Reads a whole stick: a line for each patient, those in pain first.

import { groupBy, ratio } from "../base/arithmetic.js";
import { WEEK_DAYS } from "../product.js";
import { compensationOf } from "../records/compensation.js";
import { answerCounts, CONCERNS, concernsOf } from "../records/concerns.js";
import { doseOf } from "../records/dose.js";
import { earlierAlertsOf } from "../records/findings.js";
import { lastDays, within } from "../records/periods.js";
import { withoutLeftOut } from "../records/record.js";
import { mayBeExport, unlockExport } from "./exports.js";
import { patientOf } from "./patient.js";

const FILES_AT_ONCE = 16;

export async function readStick(files, ring) {
  const waiting = files.filter(mayBeExport);
  const [found, refused] = [[], []];
  const work = async () => {
    for (let file; (file = waiting.pop());) {
      try {
        found.push(await unlockExport(file, ring));
      } catch (error) {
        refused.push({ name: file.name, error });
      }
    }
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
  const byPatient = groupBy(found.filter(Boolean), ({ digest }) => digest.patient);
  return { patients: [...byPatient.values()].map(patientOf).map(caseOf).sort(byUrgency), refused };
}

function caseOf({ source, record }) {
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
