"""The therapist's page in Chromium. Needs the `dev` extra, and chromium on the PATH."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from simulated.browser import chromium, enter_clinic, open_stick, press
from simulated.clinic import CLINIC, PASSPHRASE, Clinic
from simulated.histories import write_intensive_history

from edge_coach.clinic.contents import gather
from edge_coach.clinic.pages import write_clinic_page
from edge_coach.clinic.usb.enrolment import load_enrolment
from edge_coach.clinic.usb.export_file import seal_export
from edge_coach.clinic.usb.intake import take_setup

DRAWN = """selector => new Promise(function look(done) {
    requestAnimationFrame(() => (document.querySelector(selector) ? setTimeout(done) : look(done)));
})"""
CASELOAD_DAYS = 28


def open_export(path):
    with _clinic_page() as (page, _):
        return {
            "Open an export": _cost(_open_patient, page, Path(path).parent),
            "Then show everything": _cost(_show_everything, page),
            "Then the plan form": _cost(_show_plan, page),
            "Then a replay": _cost(_show_replay, page),
        }


def open_report(path):
    with chromium() as browser, browser.new_page() as page:
        return {
            "Open `report.html`": _cost(_open_report, page, Path(path)),
            "Then load the rest of it": _cost(lambda page: page.wait_for_load_state(), page),
        }


def list_caseload(patients):
    with _clinic_page() as (page, folder):
        cost = _cost(open_stick, page, _stick(folder, patients))
        assert page.locator("tbody tr").count() == patients
    return {"List a stick": cost}


@contextmanager
def _clinic_page():
    """Yields the page, unlocked, and a scratch folder."""
    with TemporaryDirectory() as name, chromium() as browser, browser.new_page() as page:
        write_clinic_page(path := Path(name, "clinic.html"))
        page.goto(path.as_uri())
        enter_clinic(page, PASSPHRASE)
        yield page, path.parent


def _stick(folder, patients):
    stick = folder / "stick"
    stick.mkdir()
    write_intensive_history(folder / "history", CASELOAD_DAYS)
    # A caseload reads only each export's head, so the gigabytes behind them are left off.
    contents = gather(folder / "history")
    for number in range(patients):
        data = folder / f"patient-{number}"
        take_setup(data, Clinic(f"P-{number}", f"{number:016x}").save_setup(folder / "setup.json"))
        own = replace(contents, summary=contents.summary.model_copy(update={"patient": f"P-{number}"}))
        (stick / f"{number}.export").write_bytes(next(seal_export(own, load_enrolment(data))))
    return stick


def _open_patient(page, stick):
    open_stick(page, stick)
    press(page, CLINIC.patient)
    page.evaluate(DRAWN, "nav")


def _show_everything(page):
    page.select_option("#period", "Everything")
    page.evaluate(DRAWN, "canvas")


def _show_plan(page):
    press(page, "Plan")
    page.evaluate(DRAWN, "output")


def _show_replay(page):
    press(page, "Sessions")
    page.locator("td button").first.click()
    page.evaluate(DRAWN, ".skeleton")


def _open_report(page, path):
    page.goto(path.as_uri(), wait_until="commit")
    page.evaluate(DRAWN, "canvas")


def _cost(step, page, *arguments):
    before_s, began_s = _cpu_s(page), perf_counter()
    step(page, *arguments)
    elapsed_s, after_s = perf_counter() - began_s, _cpu_s(page)
    peak_mb = max(map(_peak_mb, after_s))
    return {"Clock s": elapsed_s, "CPU s": (after_s - before_s).total(), "Peak MB": peak_mb}


def _cpu_s(page):
    """Returns the CPU time of each of the browser's processes."""
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    return Counter({process["id"]: process["cpuTime"] for process in processes})


def _peak_mb(process_id):
    peak_kib = Path(f"/proc/{process_id}/status").read_text().partition("VmHWM:")[2].split()[0]
    return round(int(peak_kib) * 1024 / 1e6)
