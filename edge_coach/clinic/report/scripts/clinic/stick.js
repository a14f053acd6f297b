// Reads a whole stick: each patient's exports, and the files that did not open.

import { groupBy } from "../base/arithmetic.js";
import { mayBeExport, unlockExport } from "./exports.js";
import { patientOf } from "./patient.js";
import { byPerson, rememberCode } from "./people.js";
import { readSealedFiles, recallFiles } from "./saved-files.js";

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
  const exports = found.filter(Boolean);
  return listPatients({ exports, refused, sealed: await readSealedFiles(files) }, ring);
}

/** Adds a stick's `patients`. Each `source` has the number of `namesakes`: other people with the same code. */
export async function listPatients(stick, ring) {
  const ofCode = async ([code, exports]) => {
    await rememberCode(ring, code);
    const people = await Promise.all(byPerson(exports).map(patientOf));
    for (const { source } of people) source.namesakes = people.length - 1;
    return people;
  };
  const byCode = groupBy(stick.exports, ({ digest }) => digest.patient);
  const patients = (await Promise.all([...byCode].map(ofCode))).flat();
  await Promise.all(patients.map(({ source }) => recallFiles(source.device, stick.sealed)));
  return { ...stick, patients };
}
