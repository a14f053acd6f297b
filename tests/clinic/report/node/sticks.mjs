// Reads folders as the clinic's page reads a stick, and prints what it finds of each patient.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { keyring, wordsOf } from "../../../../edge_coach/clinic/report/scripts/clinic/keys.js";
import { joinPeople } from "../../../../edge_coach/clinic/report/scripts/clinic/people.js";
import { listPatients, readStick } from "../../../../edge_coach/clinic/report/scripts/clinic/stick.js";
import { COUNTED_TABLES, withDetails } from "../../../../edge_coach/clinic/report/scripts/records/details.js";

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((each) => each.isFile()).map((each) => join(each.parentPath, each.name));
  return paths.map((path) =>
    Object.assign(new File([readFileSync(path)], basename(path)), {
      webkitRelativePath: relative(dirname(folder), path),
    }),
  );
}

async function lineOf({ source, record }) {
  const isInPain = ({ answers }) => answers.some(({ answer }) => answer === "strong_pain");
  let results = await source.results();
  while (await source.findDamage()) results = await source.results();
  const sessions = await withDetails(results, results.tables.sessions, COUNTED_TABLES);
  const rowsOf = (table) => sessions.flatMap((each) => each[table]);
  const details = Object.fromEntries(COUNTED_TABLES.map((table) => [table, rowsOf(table)]));
  return {
    patient: record.patient,
    enrolment: source.device.enrolment,
    damaged: results.damaged,
    visitsInPain: record.tables.visits.filter(isInPain).map(({ id }) => id),
    tables: { ...results.tables, ...details },
  };
}

const [passphrase, ...folders] = process.argv.slice(2);
const ring = keyring(wordsOf(passphrase));

/** Reads a stick, and answers that each code is of one person. */
async function read(folder) {
  const stick = await readStick(filesIn(folder), ring);
  for (const { record } of stick.patients) {
    const namesakes = stick.patients.filter((each) => each.record.patient === record.patient);
    joinPeople(namesakes.map(({ source }) => source.device));
  }
  return Promise.all((await listPatients(stick, ring)).patients.map(lineOf));
}

const shown = [];
for (const folder of folders) shown.push(await read(folder));
console.log(JSON.stringify(shown));
