// Saves the files for a device. None has the patient's code in its name.

import { toBase64 } from "../base/bytes.js";
import { saveJson, storedValue, storeValue } from "../base/page.js";
import { COUNTED_TABLES, detailCount } from "../records/details.js";
import { everySession } from "../records/record.js";
import { FILE_VERSION, PURPOSES, seal } from "./keys.js";
import { keepFile } from "./saved-files.js";

function writtenKeys({ keys }) {
  return Object.fromEntries(PURPOSES.map((purpose) => [purpose, toBase64(keys[purpose])]));
}

function saveKeys(name, kind, device, contents) {
  const { salt, enrolment } = device;
  const labels = { format: `edge-coach-${kind}`, version: FILE_VERSION, salt, enrolment };
  return saveJson(name, { ...labels, set_up_at: new Date(), keys: writtenKeys(device), ...contents });
}

/** Saves a set-up file. A replacement's has the keys to all of its patient's exports. */
export function saveSetUp(device, plan) {
  const exporters = device.others ? [device, ...device.others] : [];
  const earlier = Object.fromEntries(exporters.map((each) => [each.enrolment, writtenKeys(each)]));
  return saveKeys("setup.json", "setup", device, { patient: plan.patient, earlier_keys: earlier, plan });
}

export function saveNewKeys(device, patient) {
  return saveKeys("new-keys.json", "keys", device, { patient });
}

/** Seals a value for a device, and once more for each of the patient's other enrolments that is given. */
async function sealedFile(purpose, device, value, others = []) {
  const [sealed, ...more] = await Promise.all(
    [device, ...others].map(({ keys }) => seal(keys[purpose], purpose, value)),
  );
  const labels = { format: `edge-coach-${purpose}`, version: FILE_VERSION, enrolment: device.enrolment };
  return { ...labels, also_for: others.map(({ enrolment }) => enrolment), sealed, also_sealed: more };
}

/** Saves a sealed plan. Each save is a revision higher, so that a second thought always wins. */
export async function savePlan(device, plan) {
  const memo = `revision/${device.enrolment}`;
  const revision = Math.max(plan.revision, device.revision, storedValue(memo) ?? 0) + 1;
  const inService = device.others.filter(({ isRetired }) => !isRetired); // retired keys may be in other hands
  const file = await sealedFile("plan", device, { ...plan, revision }, inService);
  storeValue(memo, revision);
  await keepFile(device, file);
  return { name: saveJson(`plan-${revision}.json`, file), revision };
}

/** Saves a receipt. A session's many rows are counted, and named too for a device that knows only names. */
export async function saveReceipt(device, record) {
  const { health, ...tables } = record.tables;
  const old = await Promise.all(record.parts.map((part) => (part.isOld ? part.read() : [])));
  const countsIn = (table) =>
    Object.fromEntries(everySession(record).map((each) => [each.id, detailCount(each, table)]));
  const receiptOf = (rows, counts) => {
    const results = rows.map(({ id, ended }) => (ended === false ? `${id}/open` : id));
    return sealedFile("receipt", device, { patient: record.patient, results, counts }, device.others);
  };
  await keepFile(device, await receiptOf(tables.visits.slice(-1))); // a whole one would fill the browser's store
  const rows = [...Object.values(tables), ...old].flat();
  const counts = Object.fromEntries(COUNTED_TABLES.map((table) => [table, countsIn(table)]));
  return saveJson("receipt.json", await receiptOf(rows, counts));
}
