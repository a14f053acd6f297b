"""The round trip in Firefox and Chromium, carrying to the stick whichever download the page names."""

import csv
import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from simulated import desktop
from simulated.histories import make_history, store

from edge_coach.clinic.pages import write_clinic_page
from edge_coach.plan.store import PlanStore
from edge_coach.records.rows import RepetitionRow
from tests.clinic.usb.test_commands import command
from tests.conftest import skip_outside_ci

BROWSERS = {"firefox-esr": desktop.firefox, "chromium": desktop.chromium}
FOUR_DAYS_AGO = datetime.now(UTC).replace(hour=9) - timedelta(4)
INKED = """[...document.querySelectorAll("canvas")].map(canvas =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))"""


def button(label):
    return f'//button[normalize-space()="{label}"]'


@dataclass
class Therapist:
    browser: desktop.Firefox | desktop.Chromium
    downloads: Path
    stick: Path

    def press(self, *labels):
        for label in labels:
            self.browser.click(button(label))

    def fill(self, **values):
        for name, value in values.items():
            self.browser.type(f"//input[@name='{name}']", value)

    def read(self, title):
        return self.browser.text(f"//section[@aria-label='{title}']")

    def save(self, label):
        """Presses a form's button, and returns the download that the page names."""
        self.press(label)
        advice = self.browser.text(f"//form[.{button(label)}]//p[contains(., 'in your downloads as')]")
        return self.downloaded(re.search(r"downloads as (\S+)\. ", advice)[1])

    def downloaded(self, pattern):
        def whole():
            return next((path for path in self.downloads.glob(pattern) if path.stat().st_size), None)

        return desktop.wait_for(whole, pattern)

    def carry(self, label):
        shutil.move(self.save(label), self.stick)


@pytest.fixture(params=BROWSERS)
def therapist(request, tmp_path):
    if not shutil.which(request.param):
        skip_outside_ci(f"needs {request.param} on the PATH")
    for name in ("Downloads", "stick"):
        (tmp_path / name).mkdir()
    with BROWSERS[request.param](tmp_path / "profile", tmp_path / "Downloads") as browser:
        yield Therapist(browser, tmp_path / "Downloads", tmp_path / "stick")


def exercise(data, days, last_day):
    """Adds days of visits, and returns the ids of their repetitions."""
    rows = make_history(
        days, last_day, patient="P-1", last_day=FOUR_DAYS_AGO + timedelta(last_day), missed_share=0
    )
    store(data, [row.model_copy(update={"sequence": 0}) for row in rows])
    return [row.id for row in rows if isinstance(row, RepetitionRow)]


def test_a_patient_is_enrolled_changes_plan_and_device_and_is_discharged(therapist, tmp_path):
    browser, old, new = therapist.browser, tmp_path / "old", tmp_path / "new"

    def plug_into(data):
        return command("export", "--data", data, "--out", therapist.stick).output

    write_clinic_page(page := tmp_path / "clinic.html")
    browser.open(page)
    therapist.press("Make the clinic's passphrase")
    words = " ".join(re.findall("[a-z]+", browser.text("//ol")))
    therapist.fill(passphrase=words)
    therapist.press("Continue", "Enrol a patient")
    therapist.fill(patient="P-1")
    browser.select("//select[@name='side']", "right")
    therapist.save("Save the set-up file")
    browser.select("//select[@name='side']", "left")
    therapist.press("Save the set-up file")
    browser.click("//label[normalize-space()='This is the same person']")
    therapist.carry("Save the set-up file")
    assert "P-1 is enrolled" in plug_into(old) and PlanStore(old).read().side == "left"
    made = exercise(old, 4, last_day=0)
    plug_into(old)

    therapist.press("← Caseload")
    browser.open_stick(therapist.stick)
    therapist.press("P-1")
    browser.select("//select[@id='period']", "Everything")
    assert f"{len(made)} of " in therapist.read("Dose")
    desktop.wait_for(lambda: set(browser.evaluate(INKED)) == {True}, "The charts")
    therapist.press("Sessions")
    browser.click("//td/button")
    therapist.press("▶ 1.2")
    desktop.wait_for(lambda: "repetition 2" in therapist.read("Replay"), "The second replay")
    therapist.press("Plan")
    for sets in ("1", "3"):
        browser.type("//label[span='Sets']//input", sets)
        plan_file = therapist.save("Save the plan file")
    shutil.copy(plan_file, therapist.stick)
    therapist.press("Discharge or replace")
    therapist.carry("Save the set-up file")
    made += exercise(old, 2, last_day=2)
    assert "with the earlier results" in plug_into(new)
    made += exercise(new, 1, last_day=3)
    assert "Plan 3 is in force" in plug_into(old)
    plug_into(new)
    assert [PlanStore(data).read().exercises[0].sets for data in (old, new)] == [3, 3]

    browser.open(page)
    therapist.fill(passphrase=words)
    therapist.press("Unlock")
    browser.open_stick(therapist.stick)
    assert "P-1" in therapist.read("1 patient")
    therapist.press("P-1")
    browser.select("//select[@id='period']", "Everything")
    therapist.press("Notes and CSV", f"Repetitions ({len(made)})")
    with therapist.downloaded("*repetitions*.csv").open(encoding="utf-8-sig") as file:
        assert [line["id"] for line in csv.DictReader(file)] == made
    therapist.press("Discharge or replace")
    browser.click("//input[@type='checkbox']")
    therapist.carry("Save the receipt")
    for data in (old, new):
        assert "covers every result" in plug_into(data)
        assert "the device is free" in command("wipe", "--data", data, "--patient", "P-1").output
    opened = command("open", therapist.stick, "--out", tmp_path / "opened", typed=words).output
    assert f"7 visits and {len(made)} repetitions" in opened
    assert not list(therapist.downloads.glob("*(*"))
