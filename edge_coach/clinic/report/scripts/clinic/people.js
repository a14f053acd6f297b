// Tells whose an export is. Its code alone does not, since a clinic may give one code to two people.

import { storedValue, storeValue } from "../base/page.js";

/** The enrolments that the therapist has said are the same person's as this one. */
function joinedTo(enrolment) {
  return storedValue(`same-person/${enrolment}`) ?? [];
}

/** Exports that share any of these are of one person, as in `clinic/usb/patient_exports.py`. */
function linksOf({ device: { enrolment }, digest }) {
  const earlier = digest.earlier_enrolments ?? [];
  return [enrolment, ...earlier, ...digest.tables.plans.map(({ id }) => id), ...joinedTo(enrolment)];
}

/** Sorts the exports of one code into those of each person. */
export function byPerson(exports) {
  let people = [];
  for (const each of exports) {
    const links = linksOf(each);
    const own = people.filter((person) => links.some((link) => person.links.has(link)));
    const joined = {
      links: new Set([...links, ...own.flatMap((person) => [...person.links])]),
      exports: [...own.flatMap((person) => person.exports), each],
    };
    people = [...people.filter((person) => !own.includes(person)), joined];
  }
  return people.map((person) => person.exports);
}

function enrolmentsOf(device) {
  return [device, ...device.others].map(({ enrolment }) => enrolment);
}

export function joinPeople(devices) {
  const all = devices.flatMap(enrolmentsOf);
  for (const enrolment of all) storeValue(`same-person/${enrolment}`, all);
}

export function isJoinedByHand(device) {
  return device.others.some(({ enrolment }) => joinedTo(device.enrolment).includes(enrolment));
}

export function separatePeople(device) {
  for (const enrolment of enrolmentsOf(device)) storeValue(`same-person/${enrolment}`, []);
}

/** Notes that this computer has met a code. What is stored can be checked only with the passphrase. */
export async function rememberCode(ring, code) {
  storeValue(`code/${await ring.markOf(code)}`, true);
}

export async function isCodeUsed(ring, code) {
  return Boolean(storedValue(`code/${await ring.markOf(code)}`));
}
