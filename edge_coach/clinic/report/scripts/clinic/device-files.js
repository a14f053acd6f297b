// The files that the page saves for a device. None has the patient's code in its name.

const UNRECEIPTED_TABLES = ["health", "traces"];

function saveKeys(name, kind, { salt, enrolment, keys }, contents) {
  const written = Object.fromEntries(PURPOSES.map((purpose) => [purpose, toBase64(keys[purpose])]));
  const format = `edge-coach-${kind}`;
  saveJson(name, { format, version: FILE_VERSION, salt, enrolment, keys: written, ...contents });
}

function saveSetUp(device, plan) {
  saveKeys("setup.json", "setup", device, { patient: plan.patient, plan });
}

function saveNewKeys(device, patient) {
  saveKeys("new-keys.json", "keys", device, { patient });
}

async function saveSealed(purpose, { enrolment, keys }, value) {
  const sealed = await seal(keys[purpose], purpose, value);
  saveJson(`${purpose}.json`, { format: `edge-coach-${purpose}`, version: FILE_VERSION, enrolment, sealed });
}

/** Each save is a revision higher, so a second thought wins even where the first has reached the device. */
async function savePlan(device, plan) {
  const memo = `revision/${device.enrolment}`;
  const revision = Math.max(plan.revision, kept(memo) ?? 0) + 1;
  await saveSealed("plan", device, { ...plan, revision });
  keep(memo, revision);
  return revision;
}

function saveReceipt(device, { patient, tables }) {
  const rows = Object.entries(tables).flatMap(([name, each]) =>
    UNRECEIPTED_TABLES.includes(name) ? [] : each,
  );
  const results = rows.map(({ id, ended }) => (ended === false ? `${id}/open` : id));
  return saveSealed("receipt", device, { patient, results });
}
