// Reads folders as the clinic's page reads a stick, and prints what it finds of each patient.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { keyring, wordsOf } from "../../../../edge_coach/clinic/report/scripts/clinic/keys.js";
import { readStick } from "../../../../edge_coach/clinic/report/scripts/clinic/stick.js";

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
  return {
    patient: record.patient,
    enrolment: source.device.enrolment,
    visitsInPain: record.tables.visits.filter(isInPain).map(({ id }) => id),
    tables: (await source.results()).tables,
  };
}

const [passphrase, ...folders] = process.argv.slice(2);
const ring = keyring(wordsOf(passphrase));
const read = async (folder) => Promise.all((await readStick(filesIn(folder), ring)).patients.map(lineOf));
console.log(JSON.stringify(await Promise.all(folders.map(read))));
