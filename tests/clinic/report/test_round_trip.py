"""From enrolment to discharge, with the real page on one side and the real commands on the other."""

import csv
import json
from base64 import b64decode, b64encode
from itertools import islice

from playwright.sync_api import expect
from simulated.browser import card, download, inked_charts, open_stick, press, type_passphrase
from typer.testing import CliRunner

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.cli import app
from edge_coach.clinic.usb.receipts import uncovered
from edge_coach.devices.movie import Movie
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.plan.store import PlanStore

CLIP_FRAMES = 690  # three repetitions


def command(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False).output


def make_passphrase(page):
    press(page, "Make the clinic's passphrase")
    page.get_by_text("Check number").wait_for()
    words = " ".join(page.get_by_role("listitem").all_inner_texts())
    type_passphrase(page, words)
    page.get_by_role("heading", name="Caseload").wait_for()
    page.go_back()  # must not show the sheet again
    expect(page.get_by_role("heading", level=1)).to_have_text("Caseload")
    return words


def enrol(page, patient, stick):
    press(page, "Enrol a patient")
    page.get_by_label("Patient code").fill(patient)
    page.locator("[name=side]").select_option("right")
    page.get_by_label("Emergency number").fill("999")
    download(page, "Save the set-up file", stick)
    press(page, "← Caseload")


def exercise(data, clip):
    with Movie(clip, sound=False, rate_hz=10) as movie:
        for frame in islice(Video(DEMO_CLIP), 0, CLIP_FRAMES, 3):
            movie.show(frame)
    command("run", "--camera", clip, "--headless", "--data", data)


def offer(plan_text, data, folder):
    """Brings the device a stick with only this plan on it, and gives what it says."""
    folder.mkdir()
    (folder / "plan.json").write_text(plan_text)
    return command("export", "--data", data, "--out", folder)


def with_a_bit_flipped(plan_text):
    letter = json.loads(plan_text)
    sealed = bytearray(b64decode(letter["sealed"]))
    sealed[40] ^= 1
    return json.dumps(letter | {"sealed": b64encode(sealed).decode()})


def test_a_patient_goes_from_enrolment_to_discharge(clinic_page, tmp_path, monkeypatch):
    monkeypatch.setattr("edge_coach.app.hardware.VideoCamera", lambda video: VideoCamera(video, paced=False))
    page, clinic_url = clinic_page, clinic_page.url
    stick, data, neighbour = tmp_path / "stick", tmp_path / "device", tmp_path / "neighbour"
    words = make_passphrase(page)
    enrol(page, "Q-2", stick)
    command("enrol", *stick.glob("setup-*.json"), "--data", neighbour)
    enrol(page, "P-1", stick)
    assert "P-1 is enrolled" in command("export", "--data", data, "--out", stick)
    assert PlanStore(data).current().phones.emergency == "999"

    exercise(data, tmp_path / "clip.mp4")
    command("export", "--data", data, "--out", stick)
    (export,) = stick.glob("*-2.export")
    assert b"P-1" not in export.read_bytes()

    page.clock.install()
    page.goto(clinic_url)
    type_passphrase(page, words.upper().replace(" ", ", "))
    open_stick(page, stick)
    press(page, "P-1")
    expect(card(page, "Dose")).to_contain_text("3 of 40 repetitions")
    expect(page.get_by_role("img", name="Cup to mouth, Range")).to_be_visible()
    assert all(inked_charts(page))
    press(page, "Sessions")
    page.locator("td button").click()
    press(page, "▶ 1.2")
    expect(card(page, "Replay")).to_contain_text("repetition 2")
    page.clock.run_for("10")
    expect(moment := page.get_by_label("Moment")).to_have_value(moment.get_attribute("max"))
    press(page, "Notes and CSV")
    with download(page, "Repetitions (3)", tmp_path).open(encoding="utf-8-sig") as file:
        listed = [(row["id"], float(row["reach"])) for row in csv.DictReader(file)]
    (session,) = json.loads(command("history", "--data", data, "--json"))["sessions"]
    assert listed == [(each["id"], each["reach"]) for each in session["repetitions"]]

    press(page, "Plan")
    page.get_by_label("Sets").first.fill("3")
    stale = download(page, "Save the plan file", stick).read_text()
    card(page, "Thresholds for compensation").get_by_label("Shoulder hike").fill("2,5")
    newest = download(page, "Save the plan file", stick).read_text()
    assert "has been changed" in offer(with_a_bit_flipped(newest), data, tmp_path / "tampered")
    offer(newest, neighbour, tmp_path / "other")
    neighbours = json.loads((neighbour / "enrolment.json").read_text())["enrolment"]
    readdressed = json.dumps(json.loads(newest) | {"enrolment": neighbours})
    assert "has been changed" in offer(readdressed, neighbour, tmp_path / "readdressed")
    assert [PlanStore(each).current().revision for each in (data, neighbour)] == [1, 1]
    assert "Plan 3 is in force" in command("export", "--data", data, "--out", stick)
    assert "it is plan 2, and this device has plan 3" in offer(stale, data, tmp_path / "stale")
    plan = PlanStore(data).current()
    assert (plan.revision, plan.exercises[0].sets, plan.thresholds.hike_cm) == (3, 3, 2.5)

    page.goto(clinic_url)
    type_passphrase(page, words)
    open_stick(page, stick)
    press(page, "P-1")
    expect(card(page, "Changes of plan or set-up")).to_contain_text("not yet used: Cup to mouth: Sets 2 → 3")
    press(page, "Discharge or replace")
    page.get_by_label("I have filed this export").check()
    download(page, "Save the receipt", stick)
    assert list(uncovered(data))
    assert "covers every result" in command("export", "--data", data, "--out", stick)
    assert "the device is free" in command("wipe", "--data", data, "--patient", "P-1")
    assert "P-1: 1 visit" in command("open", export, "--out", tmp_path / "opened", typed=words)
