// Giving a device to a patient, taking it back, replacing it, and giving it new keys.

import { el } from "../base/dom.js";
import { goTo, narrowScreen, pageHeader } from "../base/screens.js";
import { actions, button, card, checkbox, taskForm } from "../base/widgets.js";
import { counted } from "../base/wording.js";
import { setting } from "../plan/controls.js";
import { planFields } from "../plan/form.js";
import { PLAN_SCHEMA, PRODUCT } from "../product.js";
import { saveNewKeys, saveReceipt, saveSetUp } from "./device-files.js";

export function showEnrolment(clinic) {
  const draft = { ...structuredClone(PRODUCT.defaultPlan), revision: 1 };
  const devices = new Map(); // saving twice for one patient must not make two enrolments
  const save = async () => {
    if (!devices.has(draft.patient)) devices.set(draft.patient, await clinic.newDevice(draft.patient));
    saveSetUp(devices.get(draft.patient), draft);
    return setUpAdvice("a free device");
  };
  const code = setting(PLAN_SCHEMA, draft, "patient", { hint: "Your own reference. Never a name." });
  const form = taskForm(
    "Save the set-up file",
    save,
    card("Patient", el("div", { class: "fields" }, code)),
    planFields(draft),
  );
  goTo(() => [pageHeader("Enrol a patient", "", caseloadButton(clinic)), el("main", {}, form)]);
}

function setUpAdvice(device) {
  return (
    `It is in your downloads as setup.json. Move it to a stick, and plug that into ${device}. ` +
    "It holds this patient's keys, so keep no copy."
  );
}

export function sealedFileAdvice(name) {
  return `It is in your downloads as ${name}. Copy it to the stick, and plug the stick into the device.`;
}

export function caseloadButton(clinic) {
  return button("← Caseload", clinic.showCaseload);
}

export function newKeysScreen(clinic) {
  const draft = {};
  const save = async () => {
    saveNewKeys(await clinic.newDevice(draft.patient), draft.patient);
    return (
      "It is in your downloads as new-keys.json. Move it to the boot partition of the device's SD card, " +
      "start the device, and export again. Keep no copy."
    );
  };
  return narrowScreen(
    "New keys for a device",
    el(
      "p",
      {},
      "After a lost passphrase, this moves a device to the one in use now. It keeps its results and its plan.",
    ),
    taskForm(
      "Save the new keys",
      save,
      setting(PLAN_SCHEMA, draft, "patient", { hint: "Exactly as at enrolment" }),
    ),
    actions(caseloadButton(clinic)),
  );
}

export function handOverTab({ record, device }) {
  const discharge = async () => {
    await saveReceipt(device, record);
    return sealedFileAdvice("receipt.json");
  };
  const replace = async () => {
    saveSetUp(device, record.plan);
    return setUpAdvice("the new device");
  };
  const held = `${counted(record.tables.sessions.length, "exercise session")} of ${record.patient}`;
  return [
    card(
      "Discharge",
      el(
        "p",
        {},
        `A receipt tells the device that the clinic has these ${held}, ` +
          `so that it can be wiped for the next patient. It covers nothing done after this export.`,
      ),
      taskForm(
        "Save the receipt",
        discharge,
        checkbox("I have filed this export with the patient's records", { required: true }),
      ),
    ),
    card(
      "Replace a lost or broken device",
      el(
        "p",
        {},
        "Put this set-up file on the stick beside the patient's export. " +
          "A free device then takes over the plan and all the results in it. " +
          "If the old one may be in a stranger's hands, give the new one new keys afterwards.",
      ),
      taskForm("Save the set-up file", replace),
    ),
  ];
}
