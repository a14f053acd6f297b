// The screens that make the clinic's passphrase and ask for it.

import { randomHex } from "../base/bytes.js";
import { dayOf, longDate } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { UserError } from "../base/errors.js";
import { storedValue, storeValue } from "../base/page.js";
import { goTo, narrowScreen, startAt } from "../base/screens.js";
import { actions, button, checkbox, labelled, note, statusLine, taskForm } from "../base/widgets.js";
import { PRODUCT } from "../product.js";
import { caseloadScreen } from "./caseload.js";
import { checkOf, ID_BYTES, keyring, newPassphrase, PASSPHRASE_WORDS, wordsOf } from "./keys.js";
import { readStick } from "./stick.js";

function passphraseField(label = "Passphrase") {
  const box = el("input", {
    name: "passphrase",
    type: "password",
    required: true,
    autocomplete: "off",
    spellcheck: "false",
  });
  const onchange = ({ target }) => (box.type = target.checked ? "text" : "password");
  return [labelled(label, box), checkbox("Show the words", { onchange })];
}

/** Reads a passphrase, every word of which must be on the list: a slip would lock results away for good. */
function typedWords(box) {
  const words = wordsOf(box.value);
  if (words.length !== PASSPHRASE_WORDS) {
    throw new UserError(`A passphrase has ${PASSPHRASE_WORDS} words, and this has ${words.length}.`);
  }
  const stray = words.findIndex((word) => !PRODUCT.words.includes(word));
  if (stray >= 0) throw new UserError(`Word ${stray + 1} is misspelt. Check it against the sheet.`);
  return words;
}

/** Makes a passphrase that is known to be right the clinic's. The browser keeps only what checks it. */
async function adoptPassphrase(ring, stick = null) {
  const salt = stick?.patients[0].source.device.salt ?? randomHex(ID_BYTES);
  const ids = { salt, enrolment: randomHex(ID_BYTES) };
  storeValue("clinic", {
    ...ids,
    check: await checkOf(await ring.keysOf(ids)),
    number: await ring.checkNumber(),
  });
  enterClinic(salt, ring, stick);
}

function enterClinic(salt, ring, stick = null) {
  const newDevice = async (patient) => {
    const ids = { salt, enrolment: await ring.enrolmentOf(patient, salt) };
    return { ...ids, keys: await ring.keysOf(ids) };
  };
  const clinic = { ring, newDevice, stick, showCaseload: () => goTo(() => caseloadScreen(clinic)) };
  startAt(() => caseloadScreen(clinic));
}

export function welcomeScreen() {
  return narrowScreen(
    "The clinic's page",
    el("p", {}, "It enrols patients and opens their results. It works offline, and sends nothing anywhere."),
    el("p", {}, "One passphrase protects all of the clinic's patients."),
    note("Keep this page on the clinic's computer, never on a stick, and type the passphrase only here."),
    actions(
      button("Make the clinic's passphrase", showNewPassphrase, "primary"),
      button("We already have one", () => goTo(knownPassphraseScreen)),
    ),
  );
}

async function showNewPassphrase() {
  const words = newPassphrase();
  const ring = keyring(words);
  const number = await ring.checkNumber();
  const confirm = async ({ elements }) => {
    if (String(typedWords(elements.passphrase)) !== String(words))
      throw new UserError("Those are not the words above.");
    await adoptPassphrase(ring);
  };
  goTo(() =>
    narrowScreen(
      "The clinic's passphrase",
      el(
        "ol",
        { class: "words" },
        words.map((word) => el("li", {}, word)),
      ),
      checkNumberLine(number),
      el(
        "p",
        {},
        `Made on ${longDate(dayOf(Date.now()))}. It opens the results of every patient enrolled with it.`,
      ),
      el(
        "p",
        {},
        "Keep this sheet locked away, apart from the sticks. Nobody can recover the words if it is lost.",
      ),
      el(
        "div",
        { class: "unprinted" },
        actions(button("Print this sheet", () => print())),
        taskForm("Continue", confirm, passphraseField("Type the six words from the printed sheet")),
      ),
    ),
  );
}

function checkNumberLine(number) {
  return el("p", {}, "Check number, for the first use on another computer: ", el("strong", {}, number));
}

/** Asks for the passphrase on a new computer. Only the sheet's number or an export can show it to be right. */
function knownPassphraseScreen() {
  const checkWords = "Check the words and their order against the sheet.";
  const submit = async ({ elements }) => {
    const ring = keyring(typedWords(elements.passphrase));
    if ((await ring.checkNumber()) !== elements.number.value.replace(/\D/g, "")) {
      throw new UserError(`The passphrase does not give that check number. ${checkWords}`);
    }
    await adoptPassphrase(ring);
  };
  const number = el("input", { name: "number", inputmode: "numeric", required: true, autocomplete: "off" });
  const hint = "It is on the sheet, and on the locked page of a computer that has used the passphrase.";
  const form = taskForm("Continue", submit, passphraseField(), labelled("Check number", number, hint));
  const status = statusLine();
  const onchange = ({ target }) =>
    status.run("Reading the stick…", async () => {
      const files = [...target.files];
      target.value = ""; // so that the same stick can be chosen again
      const ring = keyring(typedWords(form.elements.passphrase));
      const stick = await readStick(files, ring);
      if (!stick.patients.length) throw new UserError(`The passphrase opens no export there. ${checkWords}`);
      await adoptPassphrase(ring, stick);
    });
  const folder = el("input", { type: "file", id: "stick", webkitdirectory: true, hidden: true, onchange });
  return narrowScreen(
    "Your clinic's passphrase",
    el("p", {}, "This browser has not seen it before, so it must be checked."),
    form,
    note("No check number? Type the passphrase above, and choose a stick with any of the clinic's exports."),
    actions(button("Check with a stick", () => folder.click())),
    [folder, status.node],
  );
}

export function unlockClinicScreen() {
  const known = storedValue("clinic");
  const submit = async ({ elements }) => {
    const ring = keyring(typedWords(elements.passphrase));
    if ((await checkOf(await ring.keysOf(known))) !== known.check) {
      throw new UserError(
        "That is not the passphrase last used here. Check the words and their order against the sheet. " +
          "If they are right, choose Use another, below.",
      );
    }
    if (!known.number) storeValue("clinic", { ...known, number: await ring.checkNumber() });
    enterClinic(known.salt, ring);
  };
  const lost =
    "Each device still holds its results. Make a new passphrase, then give each device new keys from the " +
    "caseload. Sticks written before then open only with the old one.";
  return narrowScreen(
    "The clinic's page",
    taskForm("Unlock", submit, passphraseField()),
    known.number && checkNumberLine(known.number),
    el(
      "details",
      {},
      el("summary", {}, "Lost the passphrase, or need another?"),
      el("p", {}, lost),
      actions(
        button("Make a new passphrase", showNewPassphrase),
        button("Use another", () => goTo(knownPassphraseScreen)),
      ),
    ),
  );
}
