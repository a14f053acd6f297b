// Reads a whole stick: each patient's exports, and the files that did not open.

import { groupBy } from "../base/arithmetic.js";
import { mayBeExport, unlockExport } from "./exports.js";
import { patientOf } from "./patient.js";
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
  const byPatient = groupBy(found.filter(Boolean), ({ digest }) => digest.patient);
  const patients = await Promise.all([...byPatient.values()].map(patientOf));
  const sealed = await readSealedFiles(files);
  await Promise.all(patients.map(({ source }) => recallFiles(source.device, sealed)));
  return { patients, refused };
}
