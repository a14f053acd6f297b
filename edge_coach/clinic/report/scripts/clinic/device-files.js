// Saves the files for a device, and recalls those saved before. None has the patient's code in its name.

import { toBase64 } from "../base/bytes.js";
import { saveJson, storedValue, storeValue } from "../base/page.js";
import { completePlan } from "../records/upgrade.js";
import { FILE_VERSION, PURPOSES, seal, unseal } from "./keys.js";

const UNRECEIPTED_TABLES = ["health", "traces"];
const SEALED_START = /^\s*\{\s*"format"\s*:\s*"edge-coach-(plan|receipt)"/;
const MAX_SEALED_BYTES = 32e6;

// What the clinic has saved for each enrolment, here or on the stick.
const savedPlans = new Map(); // the one with the highest revision
const receiptedIds = new Map();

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

/** Keeps a sealed file in the browser, where it can be read only with the passphrase. */
async function keep(device, file) {
  storeValue(`${file.format}/${device.enrolment}`, file);
  await recallFiles(device);
}

/** Saves a sealed plan. Each save is a revision higher, so that a second thought always wins. */
export async function savePlan(device, plan) {
  const memo = `revision/${device.enrolment}`;
  const revision = Math.max(plan.revision, device.revision, storedValue(memo) ?? 0) + 1;
  const inService = device.others.filter(({ isRetired }) => !isRetired); // retired keys may be in other hands
  const file = await sealedFile("plan", device, { ...plan, revision }, inService);
  storeValue(memo, revision);
  await keep(device, file);
  return { name: saveJson(`plan-${revision}.json`, file), revision };
}

export async function saveReceipt(device, { patient, tables }) {
  const rows = Object.entries(tables).flatMap(([name, each]) =>
    UNRECEIPTED_TABLES.includes(name) ? [] : each.filter(({ isUnfiled }) => !isUnfiled),
  );
  const receiptOf = (some) => {
    const results = some.map(({ id, ended }) => (ended === false ? `${id}/open` : id));
    return sealedFile("receipt", device, { patient, results }, device.others);
  };
  await keep(device, await receiptOf(tables.visits.slice(-1))); // a whole one would fill the browser's store
  return saveJson("receipt.json", await receiptOf(rows));
}

/** Reads the plan files and receipts among a stick's files. Any other file is passed over. */
export async function readSealedFiles(files) {
  const read = async (file) =>
    SEALED_START.test(await file.slice(0, 100).text()) ? JSON.parse(await file.text()) : [];
  const candidates = files.filter(({ name, size }) => /\.json/i.test(name) && size <= MAX_SEALED_BYTES);
  return (await Promise.all(candidates.map((file) => read(file).catch(() => [])))).flat();
}

/** Learns what has been saved for a device: in this browser, and by anyone in a stick's sealed files. */
export async function recallFiles({ enrolment, keys }, onStick = []) {
  const opened = async (purpose, read) => {
    const format = `edge-coach-${purpose}`;
    const own = [storedValue(`${format}/${enrolment}`), ...onStick].filter(
      (file) => file?.format === format && file.enrolment === enrolment,
    );
    const open = ({ sealed }) => unseal(keys[purpose], purpose, sealed).then(read);
    return (await Promise.allSettled(own.map(open))).flatMap(({ value }) => (value ? [value] : []));
  };
  for (const plan of await opened("plan", completePlan)) {
    if (plan.revision > (savedPlans.get(enrolment)?.revision ?? 0)) savedPlans.set(enrolment, plan);
  }
  for (const ids of await opened("receipt", ({ results }) => results.map((mark) => mark.split("/")[0]))) {
    receiptedIds.set(enrolment, new Set([...(receiptedIds.get(enrolment) ?? []), ...ids]));
  }
}

/** The plan to build on: one that was saved and has not reached the device, or else the device's own. */
export function latestPlan(device, { plan }) {
  const saved = savedPlans.get(device?.enrolment);
  return saved?.revision > plan.revision ? saved : plan;
}

/** Whether a receipt has been saved, with no visit since. */
export function isDischarged({ enrolment }, { tables: { visits } }) {
  const ids = receiptedIds.get(enrolment);
  return Boolean(ids) && visits.slice(-1).every(({ id }) => ids.has(id));
}
