// The screens that make the clinic's passphrase and ask for it.

import { randomHex } from "../base/bytes.js";
import { dayOf, longDate } from "../base/calendar.js";
import { el } from "../base/dom.js";
import { UserError } from "../base/errors.js";
import { storedValue, storeValue } from "../base/page.js";
import { goTo, narrowScreen, startAt } from "../base/screens.js";
import { actions, button, checkbox, labelled, note, taskForm } from "../base/widgets.js";
import { PRODUCT } from "../product.js";
import { caseloadScreen } from "./caseload.js";
import { checkOf, ID_BYTES, keyring, newPassphrase, PASSPHRASE_WORDS, wordsOf } from "./keys.js";

function passphraseField(label = "Passphrase", name = "passphrase") {
  const box = el("input", {
    name,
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

/** Makes it the clinic's passphrase. The browser keeps only what each export shows: a salt and a check. */
async function adoptPassphrase(words) {
  const ring = keyring(words);
  const ids = { salt: randomHex(ID_BYTES), enrolment: randomHex(ID_BYTES) };
  storeValue("clinic", { ...ids, check: await checkOf(await ring.keysOf(ids)) });
  enterClinic(ids.salt, ring);
}

function enterClinic(salt, ring) {
  const newDevice = async (patient) => {
    const ids = { salt, enrolment: await ring.enrolmentOf(patient, salt) };
    return { ...ids, keys: await ring.keysOf(ids) };
  };
  const clinic = { ring, newDevice, stick: null, showCaseload: () => goTo(() => caseloadScreen(clinic)) };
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

function showNewPassphrase() {
  const words = newPassphrase();
  const confirm = async ({ elements }) => {
    if (String(typedWords(elements.passphrase)) !== String(words))
      throw new UserError("Those are not the words above.");
    await adoptPassphrase(words);
  };
  goTo(() =>
    narrowScreen(
      "The clinic's passphrase",
      el(
        "ol",
        { class: "words" },
        words.map((word) => el("li", {}, word)),
      ),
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

function knownPassphraseScreen() {
  const submit = async ({ elements }) => {
    const [words, again] = [elements.passphrase, elements.again].map(typedWords);
    if (String(words) !== String(again)) throw new UserError("The two differ. Check both against the sheet.");
    await adoptPassphrase(words);
  };
  return narrowScreen(
    "Your clinic's passphrase",
    el("p", {}, "This browser has not seen it before, so please type it twice."),
    taskForm("Continue", submit, passphraseField(), passphraseField("Once more", "again")),
  );
}

export function unlockClinicScreen() {
  const known = storedValue("clinic");
  const submit = async ({ elements }) => {
    const ring = keyring(typedWords(elements.passphrase));
    if ((await checkOf(await ring.keysOf(known))) !== known.check) {
      throw new UserError("That is not the passphrase last used here. Check each word against the sheet.");
    }
    enterClinic(known.salt, ring);
  };
  const lost =
    "Each device still holds its results. Make a new passphrase, then give each device new keys from the " +
    "caseload. Sticks written before then open only with the old one.";
  return narrowScreen(
    "The clinic's page",
    taskForm("Unlock", submit, passphraseField()),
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
