"""Commands and pages that take a device's records."""

import shutil

from benchmarks.inputs import HISTORIES, history
from benchmarks.meter import call, coach

CASELOADS = (20, 200)


def start(options, scratch):
    """Measures the commands whose work does not grow."""
    call("clinic.save_setup", scratch / "setup.json")
    call("clinic.fill_in_card", scratch / "card")
    card = [f"--{name}={scratch / 'card' / name}" for name in ("boot", "data", "system")]
    data = f"--data={scratch / 'data'}"
    commands = {
        "--help": [],
        "analyze --help": [],
        "models list": [],
        "clinic-page": ["--out", scratch / "clinic.html"],
        "provision": card,
        "installer --if-due": [data],
        "enrol": [scratch / "setup.json", data],
        "sync": [data],
        "doctor": [data],
    }
    for command, more in commands.items():
        run = coach(*command.split(), *more)
        yield {"Interface": f"`{command}`", "CPU s": run.cpu_s, "Peak MB": round(run.peak_mb)}


def records(options, scratch):
    rows = [row for age, days in HISTORIES.items() for row in _commands(age, days, scratch / str(days))]
    for interface in dict.fromkeys(name for name, _, _ in rows):
        costs = {age.capitalize(): run for name, age, run in rows if name == interface}
        cells = {age: f"{run.cpu_s:.2f} s, {run.peak_mb:.0f} MB" for age, run in costs.items()}
        yield {"Interface": interface} | cells


def page(options, scratch):
    for age, days in HISTORIES.items():
        data, stick, report = history(days, scratch), scratch / f"stick-{days}", scratch / "report.html"
        coach("export", "--data", data, "--out", stick)
        coach("report", "--data", data, "--out", report)
        (export,) = stick.iterdir()
        given = f"{age.capitalize()}, {export.stat().st_size / 1e6:.1f} MB"
        yield from _page_rows(given, call("browser.open_export", export))
        yield from _page_rows(given, call("browser.open_report", report))
    for patients in CASELOADS:
        yield from _page_rows(f"{patients} patients", call("browser.list_caseload", patients))


def _commands(age, days, scratch):
    data, stick, typed = history(days, scratch), scratch / "stick", call("clinic.passphrase").result
    yield "`history`", age, coach("history", "--data", data)
    yield "`history --json`", age, coach("history", "--data", data, "--json")
    yield "`report`", age, coach("report", "--data", data, "--out", scratch / "report.html")
    yield "`export`", age, coach("export", "--data", data, "--out", stick)
    (export,) = stick.iterdir()
    yield "`open`", age, coach("open", export, "--out", scratch / "opened", typed=typed)
    yield "`restore`", age, coach("restore", export, "--data", scratch / "replacement", typed=typed)
    patient = call("clinic.save_receipt", stick / "receipt.json", export).result
    yield "`wipe`, refused", age, coach("wipe", "--data", data, "--patient", patient, status=2)
    yield "`export`, taking in a receipt", age, coach("export", "--data", data, "--out", stick)
    yield "`wipe`", age, coach("wipe", "--data", data, "--patient", patient)
    shutil.rmtree(scratch)


def _page_rows(given, run):
    return ({"Step": step, "Input": given} | cost for step, cost in run.result.items())
