// The clinic's home screen.

import { isKnown, ratio } from "../base/arithmetic.js";
import { longDate } from "../base/calendar.js";
import { el } from "../base/dom.js";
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
import { counted, percent, UNKNOWN } from "../base/wording.js";
import { concernBadges, FIRST_PAGE_ROWS } from "../views/overview.js";
import { openReport } from "../views/report.js";
import { noVisitsText } from "../views/sentences.js";
import { WrongPassphrase } from "./exports.js";
import { newKeysScreen, showEnrolment } from "./hand-over.js";
import { readStick } from "./stick.js";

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
  const open = (patient) => status.run("Opening…", () => openReport(patient.source, clinic));
  const hint =
    "Choose the stick itself. If the browser asks to “upload”, agree: the files stay on this computer.";
  return [
    pageHeader(
      "Caseload",
      "Each patient's last week up to their newest export, pain first",
      button("Enrol a patient", () => showEnrolment(clinic)),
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
        ),
        [folder, files, note(hint), status.node],
      ),
      clinic.stick && [refusedCard(clinic.stick.refused), patientsCard(clinic.stick.patients, open)],
    ),
  ];
}

function patientsCard(patients, open) {
  if (!patients.length)
    return card("No patients", el("p", {}, "There is no export here that this passphrase opens."));
  const headings = [
    "Patient",
    "Pain and early stops",
    "Dose",
    numeric("Days"),
    numeric("Compensated"),
    "Results up to",
  ];
  const list = table(
    headings,
    patients.map((each) => caseLine(each, open)),
  );
  const oninput = ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const rows = list.querySelector("tbody").rows;
    patients.forEach(({ record }, at) => (rows[at].hidden = !record.patient.toLowerCase().includes(wanted)));
  };
  const search = el("input", {
    type: "search",
    placeholder: "Find a code",
    "aria-label": "Find a code",
    oninput,
  });
  return card(counted(patients.length, "patient"), actions(search), list);
}

function caseLine(patient, open) {
  const { record, concerns, earlierAlerts, visits, answers, dose, compensation } = patient;
  const share = ratio(dose.done, dose.prescribed);
  const marks = [
    ...concernBadges(concerns),
    ...earlierAlerts.slice(0, 1).map(({ title }) => badge("alert", `Earlier: ${title.toLowerCase()}`)),
  ];
  const unknown = visits.length
    ? badge("unknown", "Not asked")
    : badge("caution", noVisitsText(record.tables.visits.at(-1)));
  const quiet = answers.askedOfPain ? "None reported" : unknown;
  return [
    button(record.patient, () => open(patient), "link"),
    el("span", { class: "badges" }, marks, !concerns.length && quiet),
    el("span", { class: "preview" }, meter(share), percent(share)),
    dose.daysDue ? `${dose.daysActive} of ${dose.daysDue}` : UNKNOWN,
    percent(compensation.any.share),
    isKnown(record.exportedMs) ? longDate(record.lastDay) : "Clock not set",
  ];
}

/** Lists the files that did not open. It comes first, since their patients may be missing or out of date. */
function refusedCard(refused) {
  const cause = (error) =>
    error instanceof WrongPassphrase ? "It belongs to another passphrase." : error.message;
  const line = ({ name, error }) => [name, cause(error)];
  const title = `${counted(refused.length, "file")} could not be opened`;
  return refused.length > 0 && card(title, longTable(["File", "Why"], refused, line, FIRST_PAGE_ROWS));
}
