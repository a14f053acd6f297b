// Recalls the plans and receipts that the clinic has saved, from this browser and from the stick.

import { storedValue, storeValue } from "../base/page.js";
import { completePlan } from "../records/upgrade.js";
import { unseal } from "./keys.js";

const SEALED_FORMAT = /"format"\s*:\s*"edge-coach-(plan|receipt)"/;
const START_BYTES = 16_000;
const MAX_SEALED_BYTES = 32e6;

// By enrolment.
const savedPlans = new Map(); // the one with the highest revision
const receiptedIds = new Map();

/** Keeps a sealed file in the browser, where it can be read only with the passphrase. */
export async function keepFile(device, file) {
  storeValue(`${file.format}/${device.enrolment}`, file);
  await recallFiles(device);
}

/** Reads the plan files and receipts among a stick's files. Any other file is passed over. */
export async function readSealedFiles(files) {
  const read = async (file) =>
    SEALED_FORMAT.test(await file.slice(0, START_BYTES).text()) ? JSON.parse(await file.text()) : [];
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
