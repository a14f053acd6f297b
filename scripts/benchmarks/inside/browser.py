"""The therapist's page in Chromium. Needs the `dev` extra, and chromium on the PATH."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from simulated.browser import chromium, enter_clinic, open_stick, type_passphrase
from simulated.clinic import PASSPHRASE, Clinic
from simulated.histories import write_history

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
    with chromium() as browser, browser.new_page() as page:
        return {
            "Open an export": _cost(_unlock, page, Path(path)),
            "Then show everything": _cost(_show_everything, page),
        }


def list_caseload(patients):
    with TemporaryDirectory() as name, chromium() as browser, browser.new_page() as page:
        folder = Path(name)
        write_clinic_page(folder / "clinic.html")
        stick = _stick(folder, patients)
        page.goto((folder / "clinic.html").as_uri())
        enter_clinic(page, PASSPHRASE)
        cost = _cost(open_stick, page, stick)
        assert page.locator("tbody tr").count() == patients
    return {"List a stick": cost}


def _stick(folder, patients):
    stick = folder / "stick"
    stick.mkdir()
    write_history(folder / "history", CASELOAD_DAYS)
    contents = gather(folder / "history")
    for number in range(patients):
        data = folder / f"patient-{number}"
        take_setup(data, Clinic(serial=f"{number:016x}").save_setup(folder / "setup.json"))
        (stick / f"{number}.html").write_bytes(b"".join(seal_export(contents, load_enrolment(data))))
    return stick


def _unlock(page, path):
    page.goto(path.as_uri())
    type_passphrase(page, PASSPHRASE)
    page.evaluate(DRAWN, "nav")


def _show_everything(page):
    page.select_option("#period", "Everything")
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
