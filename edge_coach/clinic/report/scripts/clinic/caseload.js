// The clinic's home screen.

import { groupBy, isKnown, ratio } from "../base/arithmetic.js";
import { dayOf, longDate, wallNowMs } from "../base/calendar.js";
import { el, fill } from "../base/dom.js";
import { placeBeforeReload } from "../base/place.js";
import { goTo, pageHeader, showScreen } from "../base/screens.js";
import {
  actions,
  badge,
  button,
  card,
  longTable,
  meter,
  note,
  numeric,
  statusLine,
  table,
} from "../base/widgets.js";
import { counted, percent, sentenceCase, UNKNOWN } from "../base/wording.js";
import { hasUnsavedEdits } from "../plan/drafts.js";
import { hasWarningSign, rankedCases } from "../records/urgency.js";
import { concernBadges, FIRST_PAGE_ROWS } from "../views/overview.js";
import { reachLevels, recoveryBadge } from "../views/recovery.js";
import { openReport, screenOf } from "../views/report.js";
import { noVisitsText, setUpText } from "../views/sentences.js";
import { WrongPassphrase } from "./exports.js";
import { ENROLMENT_SCREEN, newKeysScreen, showEnrolment } from "./hand-over.js";
import { isJoinedByHand, joinPeople, separatePeople } from "./people.js";
import { isDischarged, latestPlan } from "./saved-files.js";
import { listPatients, readStick } from "./stick.js";

const HEADINGS = [
  "Patient",
  "Pain and early stops",
  "Reach",
  "Dose",
  numeric("Days"),
  numeric("Compensated"),
  "Results up to",
];

export function caseloadScreen(clinic) {
  const status = statusLine();
  const onchange = ({ target }) =>
    status.run("Reading the stick…", async () => {
      clinic.stick = await readStick([...target.files], clinic.ring);
      showScreen();
    });
  const folder = el("input", { type: "file", id: "stick", webkitdirectory: true, hidden: true, onchange });
  const files = el("input", {
    type: "file",
    id: "files",
    multiple: true,
    accept: ".export,.html",
    hidden: true,
    onchange,
  });
  const open = (patient, isResumed) =>
    status.run("Opening…", () => openReport(patient.source, clinic, isResumed));
  const lastRead = clinic.stick?.patients.find(({ source }) => placeBeforeReload(screenOf(source)));
  const hint =
    "Choose the stick itself. If the browser asks to “upload”, agree: the files stay on this computer.";
  return [
    pageHeader(
      "Caseload",
      "Each patient's last week up to their newest export, pain first",
      button(hasUnsavedEdits(ENROLMENT_SCREEN) ? "Finish enrolling" : "Enrol a patient", () =>
        showEnrolment(clinic),
      ),
      button("New keys for a device", () => goTo(() => newKeysScreen(clinic))),
      button("Lock", () => location.reload()),
    ),
    el(
      "main",
      {},
      el(
        "div",
        { class: "card unprinted" },
        actions(
          button("Open a stick", () => folder.click(), "primary"),
          button("Choose files", () => files.click()),
          lastRead &&
            button(`Back to where you were in ${lastRead.record.patient}`, () => open(lastRead, true)),
        ),
        [folder, files, note(hint), status.node],
      ),
      clinic.stick && [
        refusedCard(clinic.stick.refused),
        namesakesCard(clinic, status),
        patientCards(clinic, open),
      ],
    ),
  ];
}

function patientCards({ stick }, open) {
  if (!stick.patients.length)
    return card("No patients", el("p", {}, "There is no export here that this passphrase opens."));
  const cases = rankedCases(stick.patients, dayOf(wallNowMs()));
  const discharged = cases.filter(
    (each) => isDischarged(each.source.device, each.record) && !hasWarningSign(each),
  );
  const current = cases.filter((each) => !discharged.includes(each));
  const lists = el("div", { class: "stack caseload" });
  const draw = () => {
    const isWanted = ({ record }) => record.patient.toLowerCase().includes(search.value.trim().toLowerCase());
    const list = (title, some) =>
      some.length > 0 &&
      card(
        title,
        table(
          HEADINGS,
          some.filter(isWanted).map((each) => caseLine(each, open)),
        ),
      );
    stick.search = search.value;
    return fill(
      lists,
      list(counted(current.length, "patient"), current),
      list(`${discharged.length} discharged`, discharged),
    );
  };
  const search = el("input", {
    type: "search",
    placeholder: "Find a code",
    "aria-label": "Find a code",
    value: stick.search,
    oninput: draw,
  });
  return [actions(search), draw()];
}

function caseLine(patient, open) {
  const { record, concerns, earlierAlerts, visits, answers, recovery, dose, compensation } = patient;
  const share = ratio(dose.done, dose.prescribed);
  const earlier = earlierAlerts
    .slice(0, 1)
    .map(({ title }) => badge("alert", `Earlier: ${title.toLowerCase()}`));
  const isEarlierGraver = earlierAlerts[0]?.rank < concerns[0]?.rank;
  const marks = isEarlierGraver ? [earlier, concernBadges(concerns)] : [concernBadges(concerns), earlier];
  const unknown = visits.length
    ? badge("unknown", "Not asked")
    : badge("caution", noVisitsText(record.tables.visits.at(-1)));
  const quiet = answers.askedOfPain ? "None reported" : unknown;
  return [
    [
      button(record.patient, () => open(patient), "link"),
      patient.source.namesakes > 0 && note(sentenceCase(setUpText(patient.source.device))),
    ],
    el(
      "span",
      { class: "badges" },
      record.on_hold && badge("alert", "On hold: needs a new plan"),
      marks,
      !concerns.length && quiet,
    ),
    recovery ? [recoveryBadge(recovery), note(reachLevels(recovery))] : "No test",
    el("span", { class: "preview" }, meter(share), percent(share)),
    [
      dose.daysDue ? `${dose.daysActive} of ${dose.daysDue}` : UNKNOWN,
      dose.otherDays > 0 && note(`+${dose.otherDays} other`),
    ],
    percent(compensation.any.share),
    el(
      "span",
      { class: "badges" },
      isKnown(record.exportedMs) ? longDate(record.lastDay) : "Clock not set",
      statusBadges(patient),
    ),
  ];
}

function statusBadges({ source, record, isOld }) {
  const latest = latestPlan(source.device, record);
  return [
    isDischarged(source.device, record)
      ? badge("plain", "Discharged")
      : isOld && badge("unknown", "Old export"),
    latest !== record.plan && badge("plain", `Plan ${latest.revision} to deliver`),
    hasUnsavedEdits(screenOf(source)) && badge("caution", "Plan edits not saved"),
  ];
}

/** Asks about each code whose enrolments nothing links, and offers to undo an answer. */
function namesakesCard(clinic, status) {
  const line = (text, label, change) => {
    const onclick = () =>
      status.run("One moment…", async () => {
        change();
        clinic.stick = await listPatients(clinic.stick, clinic.ring);
        showScreen();
      });
    return el("p", {}, `${text} `, button(label, onclick, "small"));
  };
  const lines = [...groupBy(clinic.stick.patients, ({ record }) => record.patient)].flatMap(
    ([code, some]) => {
      const devices = some.map(({ source }) => source.device);
      const doubt = `${code} was enrolled ${devices.length} times, so each has its own line. Join them only if they are one person.`;
      return [
        ...(devices.length > 1 ? [line(doubt, `Join ${code}`, () => joinPeople(devices))] : []),
        ...devices
          .filter(isJoinedByHand)
          .map((device) =>
            line(`You joined the enrolments of ${code}.`, `Separate ${code}`, () => separatePeople(device)),
          ),
      ];
    },
  );
  return lines.length > 0 && card("Codes used more than once", lines);
}

/** Lists the files that did not open. It comes first, since their patients may be missing or out of date. */
function refusedCard(refused) {
  const cause = (error) =>
    error instanceof WrongPassphrase ? "It belongs to another passphrase." : error.message;
  const line = ({ name, error }) => [name, cause(error)];
  const title = `${counted(refused.length, "file")} could not be opened`;
  return refused.length > 0 && card(title, longTable(["File", "Why"], refused, line, FIRST_PAGE_ROWS));
}
