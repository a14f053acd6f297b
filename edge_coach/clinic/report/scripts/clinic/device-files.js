// The files that the page saves for a device. None has the patient's code in its name.

import { toBase64 } from "../base/bytes.js";
import { saveJson, storedValue, storeValue } from "../base/page.js";
import { FILE_VERSION, PURPOSES, seal } from "./keys.js";

const UNRECEIPTED_TABLES = ["health", "traces"];

function saveKeys(name, kind, { salt, enrolment, keys }, contents) {
  const written = Object.fromEntries(PURPOSES.map((purpose) => [purpose, toBase64(keys[purpose])]));
  const format = `edge-coach-${kind}`;
  saveJson(name, { format, version: FILE_VERSION, salt, enrolment, keys: written, ...contents });
}

export function saveSetUp(device, plan) {
  saveKeys("setup.json", "setup", device, { patient: plan.patient, plan });
}

export function saveNewKeys(device, patient) {
  saveKeys("new-keys.json", "keys", device, { patient });
}

async function saveSealed(purpose, { enrolment, keys }, value) {
  const sealed = await seal(keys[purpose], purpose, value);
  saveJson(`${purpose}.json`, { format: `edge-coach-${purpose}`, version: FILE_VERSION, enrolment, sealed });
}

/** Saves a sealed plan. Each save is a revision higher, so that a second thought always wins. */
export async function savePlan(device, plan) {
  const memo = `revision/${device.enrolment}`;
  const revision = Math.max(plan.revision, storedValue(memo) ?? 0) + 1;
  await saveSealed("plan", device, { ...plan, revision });
  storeValue(memo, revision);
  return revision;
}

export function saveReceipt(device, { patient, tables }) {
  const rows = Object.entries(tables).flatMap(([name, each]) =>
    UNRECEIPTED_TABLES.includes(name) ? [] : each,
  );
  const results = rows.map(({ id, ended }) => (ended === false ? `${id}/open` : id));
  return saveSealed("receipt", device, { patient, results });
}
