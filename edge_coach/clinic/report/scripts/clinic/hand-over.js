// Giving a device to a patient, taking it back, replacing it, and giving it new keys.

import { el, fill } from "../base/dom.js";
import { UserError } from "../base/errors.js";
import { goTo, narrowScreen, pageHeader } from "../base/screens.js";
import { actions, button, card, checkbox, fileForm } from "../base/widgets.js";
import { counted } from "../base/wording.js";
import { setting } from "../plan/controls.js";
import { draftOf } from "../plan/drafts.js";
import { planFields } from "../plan/form.js";
import { PLAN_SCHEMA, PRODUCT } from "../product.js";
import { saveNewKeys, saveReceipt, saveSetUp } from "./device-files.js";
import { isCodeUsed, rememberCode } from "./people.js";
import { latestPlan } from "./saved-files.js";

export const ENROLMENT_SCREEN = "enrolment";
const TO_CORRECT = "To correct the file that you have just saved, tick the box above.";
const TO_REPLACE =
  "To change a plan or replace a device, open the patient's export. " +
  "If there is none and the device is gone, tick the box above.";

export function showEnrolment(clinic) {
  const reachTest = { ...PRODUCT.defaultPlan.reach_test, enabled: true }; // the report's measure of recovery
  const draft = draftOf(ENROLMENT_SCREEN, { ...PRODUCT.defaultPlan, revision: 1, reach_test: reachTest });
  const setUps = new Map(); // the last one saved for each code, since saving twice must not make two enrolments
  const again = checkbox("This is the same person");
  const doubt = el("div");
  const save = async () => {
    const plan = structuredClone(draft.plan);
    const earlier = setUps.get(plan.patient);
    if (!again.control.checked && (earlier || (await isCodeUsed(clinic.ring, plan.patient)))) {
      fill(doubt, again);
      const advice = earlier ? TO_CORRECT : TO_REPLACE;
      throw new UserError(`${plan.patient} has been used before. Give a new patient another code. ${advice}`);
    }
    again.control.checked = false;
    fill(doubt);
    await rememberCode(clinic.ring, plan.patient);
    const device = earlier?.device ?? (await clinic.newDevice(plan.patient));
    const name = saveSetUp(device, plan);
    setUps.set(plan.patient, { device, name });
    draft.saved = plan;
    const replaced = earlier ? ` It replaces ${earlier.name}, even on a device: delete that one.` : "";
    return `${plan.patient}, ${plan.side} arm. ${setUpAdvice(name, "a free device")}${replaced}`;
  };
  const code = setting(PLAN_SCHEMA, draft.plan, "patient", {
    hint: "Your own reference. Never a name, and never used twice.",
  });
  const form = fileForm(
    "Save the set-up file",
    save,
    card("Patient", el("div", { class: "fields" }, code)),
    planFields(draft.plan),
    doubt,
  );
  const startAgain = button("Clear the form", () => {
    draft.saved = draft.plan;
    showEnrolment(clinic);
  });
  const draw = () => [
    pageHeader("Enrol a patient", "", startAgain, caseloadButton(clinic)),
    el("main", {}, form),
  ];
  goTo(draw, { screen: ENROLMENT_SCREEN });
}

function setUpAdvice(name, device) {
  return (
    `It is in your downloads as ${name}. Move it to a stick, and plug that into ${device}. ` +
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
    const name = saveNewKeys(await clinic.newDevice(draft.patient), draft.patient);
    return (
      `It is in your downloads as ${name}. Move it to the boot partition of the device's SD card, ` +
      "start the device, and export again. Keep no copy."
    );
  };
  return narrowScreen(
    "New keys for a device",
    el(
      "p",
      {},
      "After a lost passphrase or stolen keys, this gives a device new keys under the passphrase in use now. " +
        "It keeps its results and its plan.",
    ),
    fileForm(
      "Save the new keys",
      save,
      setting(PLAN_SCHEMA, draft, "patient", { hint: "Exactly as at enrolment" }),
    ),
    actions(caseloadButton(clinic)),
  );
}

export function handOverTab(report) {
  const { record, device } = report;
  const discharge = async () => {
    await report.checked;
    if (report.record.damaged.length) {
      throw new UserError(
        "A damaged export cannot be receipted. Export again or, if its device is gone, take it off the stick.",
      );
    }
    return sealedFileAdvice(await saveReceipt(device, record));
  };
  const replace = () => setUpAdvice(saveSetUp(device, latestPlan(device, record)), "the new device");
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
      fileForm(
        "Save the receipt",
        discharge,
        checkbox("I have filed this export, and any other of theirs, with the patient's records", {
          required: true,
        }),
      ),
    ),
    card(
      "Replace a lost or broken device",
      el(
        "p",
        {},
        "Put this set-up file on the stick beside the patient's exports. " +
          "A free device then takes over the plan and all the results in them. " +
          "If the old one may be in a stranger's hands, give the new one new keys afterwards.",
      ),
      fileForm("Save the set-up file", replace),
    ),
  ];
}
