"""The plan form: what reaches the patient is what the therapist last saw."""

import json
import re

import pytest
from playwright.sync_api import expect
from simulated.browser import card, download, enter_clinic, open_stick, press, type_passphrase
from simulated.clinic import CLINIC, PASSPHRASE

from edge_coach.clinic.report.product import PLANS, STARTING_PLANS
from edge_coach.clinic.usb.intake import take_in
from edge_coach.plan.model import Plan, Prescription
from edge_coach.plan.store import PlanStore
from edge_coach.plan.yaml_file import read_yaml
from tests.clinic.report.diary import UNSEEN, Diary, peaks
from tests.clinic.report.test_clinic_page import diary_of, show_caseload
from tests.clinic.report.test_report import AWKWARD


def threshold(page, name):
    return card(page, "Thresholds for compensation").get_by_label(name)


def asks_before_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_new_threshold_shows_what_it_would_have_flagged(show):
    diary = Diary()
    diary.visit(0, [*(peaks(forward_deg=each) for each in (3, 5, 7, 11)), UNSEEN])
    page = show(diary, 0)
    press(page, "Plan")
    preview = page.locator("output[name=forward_deg]")
    expect(preview).to_have_text("25% (1 of 4)")
    card(page, "Thresholds for compensation").get_by_label("Forward lean").fill("5")
    expect(preview).to_have_text("75% (3 of 4)")
    page.get_by_text("thresholds for this exercise").click()
    card(page, "Exercises").get_by_label("Forward lean").fill("6,5°")
    expect(preview).to_have_text("50% (2 of 4)")


def test_the_form_keeps_to_the_plans_limits_and_saves_a_plan_that_the_coach_reads(show, tmp_path):
    diary = Diary()
    page = show(diary, 0)
    press(page, "Plan")
    mistakes = {
        "repetitions": ("31", "1 to 30"),
        "sets": ("1,5", "whole"),
        "phones.therapist": ("ask Jo", "only the number"),
    }
    for name, (typed, advice) in mistakes.items():
        box = page.locator(f"[name='{name}']")
        was = box.input_value()
        box.fill(typed)
        assert advice in box.evaluate("box => box.validationMessage")
        box.fill(was)
    press(page, "Add an exercise")
    press(page, "Move up")
    page.get_by_label("Sun").uncheck()
    press(page, "Overview")
    press(page, "Plan")
    expect(card(page, "Your changes")).to_contain_text("Move the cane added")
    saved = read_yaml(download(page, "Save the plan file", tmp_path), Plan)
    changes = {"revision": 1, "days": "Mon-Sat", "exercises": ["cane", *diary.plan.exercises]}
    assert saved == Plan.model_validate(dict(diary.plan) | changes)


@pytest.mark.parametrize("change", ["Remove", "Move up"])
def test_what_would_be_flagged_follows_each_listing_of_an_exercise(show, change):
    listings = [{"name": "cup", "thresholds": {"forward_deg": limit}} for limit in (4, 20)]
    diary = Diary(exercises=listings)
    diary.visit(0, [peaks(forward_deg=6)] * 1, exercise_index=0)
    diary.visit(0, [peaks(forward_deg=15)] * 3, exercise_index=1)
    page = show(diary, 0)
    press(page, "Plan")
    preview = page.locator("output[name=forward_deg]")
    expect(preview).to_have_text("25% (1 of 4)")
    page.get_by_role("button", name=change).first.click()
    expect(preview).to_have_text("25% (1 of 4)")
    card(page, "Exercises").get_by_label("Forward lean").first.fill("12")  # the second listing's
    expect(preview).to_have_text("100% (4 of 4)")


def test_a_refused_entry_is_still_refused_after_a_redraw(show):
    diary = Diary()
    diary.visit(0)
    page = show(diary, 0)
    press(page, "Plan")
    boxes = {"40": page.get_by_label("Repetitions").first, "75": threshold(page, "Forward lean")}
    for typed, box in boxes.items():
        box.clear()
        box.press_sequentially(typed)
    press(page, "Overview")
    press(page, "Plan")
    page.select_option("#period", "Everything")
    for typed, box in boxes.items():
        expect(box).to_have_value(typed)
    expect(card(page, "Exercises")).to_contain_text("Enter a whole number from 1 to 30.")
    press(page, "Save the plan file")
    expect(boxes["40"]).to_be_focused()
    expect(page.locator("div[role=status]")).to_be_empty()


def test_ceilings_a_goal_and_a_message_reach_the_plan(show, tmp_path):
    page = show(Diary(), 0)
    press(page, "Plan")
    page.get_by_label("Ceiling of repetitions").fill("12")
    page.get_by_label("Repetitions", exact=True).fill("15")
    expect(card(page, "Exercises")).to_contain_text("Enter 15 or more")
    page.get_by_label("Repetitions", exact=True).fill("8")
    page.get_by_label("The patient's goal").fill("x" * 81)
    expect(page.get_by_role("main")).to_contain_text("Use up to 80 characters")
    page.get_by_label("The patient's goal").fill(AWKWARD)
    page.get_by_label("Your message").fill("Très bien 🙂")
    saved = read_yaml(download(page, "Save the plan file", tmp_path), Plan)
    assert (saved.exercises[0].ceiling, saved.goal, saved.message) == ((1, 12), AWKWARD, "Très bien 🙂")


@pytest.mark.parametrize("name", STARTING_PLANS)
def test_a_starting_plan_replaces_the_exercises_and_keeps_the_rest(show, tmp_path, name):
    diary = Diary(goal="Lift the kettle")
    page = show(diary, 0)
    press(page, "Plan")
    page.get_by_role("button", name=f"Start from {name}").click()
    expect(card(page, "Your changes")).to_contain_text("Reach test: Offer it no → yes")
    saved, starting = (
        read_yaml(path, Plan)
        for path in (download(page, "Save the plan file", tmp_path), PLANS / f"{name}.yaml")
    )
    assert saved == starting.model_copy(
        update={"patient": "P-1", "side": "left", "goal": "Lift the kettle", "revision": 1}
    )


def test_the_form_has_every_setting_and_refuses_a_view_that_the_coach_would(show):
    diary = Diary()
    page = show(diary, 0)
    press(page, "Plan")
    names = page.locator("main [name]").evaluate_all("boxes => boxes.map(box => box.name.split('.')[0])")
    elsewhere = {"version", "patient", "revision", "days", "exercises"}
    assert {*Plan.model_fields, *Prescription.model_fields} - set(names) == elsewhere
    page.get_by_text("thresholds for this exercise").click()
    page.locator("[name=view]").select_option("side")
    page.locator("[name=name]").select_option("table_slide")
    expect(card(page, "Exercises")).to_contain_text("It cannot be seen from there")


def test_a_change_that_would_set_a_grown_dose_back_says_so(show):
    diary = Diary(exercises=[{"name": "cup", "sets": 1, "repetitions": 10, "max_repetitions": 30}])
    diary.visit(0, dose_step=7, dose_change="grown")
    page = show(diary, 2)
    press(page, "Plan")
    page.get_by_label("Ceiling of sets").fill("2")
    expect(card(page, "Your changes")).to_have_text(re.compile("^Your changesCup to mouth: Ceiling of sets"))
    page.get_by_label("Repetitions", exact=True).fill("12")
    expect(card(page, "Your changes")).to_contain_text("The dose has grown to 19 a day")


def test_only_the_button_saves_and_each_file_has_the_name_that_the_page_gives(clinic_page, tmp_path):
    page, saved = clinic_page, []
    page.on("download", lambda each: saved.append(each.suggested_filename))
    enter_clinic(page, PASSPHRASE)
    press(page, "Enrol a patient")
    page.get_by_label("Patient code").fill("P-1")
    for side in ("right", "left"):
        page.locator("[name=side]").select_option(side)
        page.get_by_label("Patient code").press("Enter")
        if saved:  # it may be the next patient, with the last one's code left in the form
            press(page, "Save the set-up file")
            expect(page.get_by_role("status")).to_contain_text("P-1 has been used before")
            page.get_by_label("This is the same person").check()
        path = download(page, "Save the set-up file", tmp_path)
        expect(page.get_by_role("status")).to_contain_text(
            f"{side} arm. It is in your downloads as {path.name}"
        )
        assert json.loads(path.read_text())["plan"]["side"] == side
    assert len(saved) == len(set(saved)) == 2
    expect(page.get_by_role("status")).to_contain_text(f"It replaces {saved[0]}")


@pytest.mark.parametrize("computer", ["the same", "another"])
def test_a_second_plan_keeps_the_change_that_was_not_yet_delivered(clinic_page, tmp_path, computer):
    page, stick, device = clinic_page, tmp_path / "stick", tmp_path / CLINIC.enrolment
    show_caseload(page, tmp_path, (diary_of(CLINIC.patient, "fine"), CLINIC))
    press(page, CLINIC.patient)
    press(page, "Plan")
    threshold(page, "Forward lean").fill("5")
    download(page, "Save the plan file", stick if computer == "another" else tmp_path)
    assert CLINIC.patient not in page.evaluate("JSON.stringify([localStorage, history.state])")
    if computer == "another":
        page.evaluate("localStorage.clear()")
    page.reload()
    (enter_clinic if computer == "another" else type_passphrase)(page, PASSPHRASE)
    open_stick(page, stick)
    expect(card(page, "1 patient")).to_contain_text("Plan 1 to deliver")
    press(page, f"Back to where you were in {CLINIC.patient}")
    expect(card(page, "Your changes")).to_contain_text("did not have it at this export: Forward lean")
    page.get_by_label("Sets", exact=True).fill("3")
    download(page, "Save the plan file", stick)
    take_in(device, stick)
    plan = PlanStore(device).current()
    assert (plan.revision, plan.thresholds.forward_deg, plan.exercises[0].sets) == (2, 5, 3)
    press(page, "Start from the device's plan")
    expect(threshold(page, "Forward lean")).to_be_empty()


def test_unsaved_edits_outlast_the_caseload_and_a_reload_asks_first(clinic_page, tmp_path):
    page = clinic_page
    lines = show_caseload(page, tmp_path, (diary_of(CLINIC.patient, "fine"), CLINIC))
    press(page, CLINIC.patient)
    press(page, "Plan")
    assert not asks_before_leaving(page)
    page.get_by_label("Sets", exact=True).fill("3")
    press(page, "← Caseload")
    expect(lines).to_contain_text("Plan edits not saved")
    assert asks_before_leaving(page)
    press(page, CLINIC.patient)
    press(page, "Plan")
    expect(page.get_by_label("Sets", exact=True)).to_have_value("3")
    press(page, "Discard these changes")
    expect(page.get_by_label("Sets", exact=True)).to_have_value("1")
    assert not asks_before_leaving(page)

    press(page, "← Caseload")
    press(page, "Enrol a patient")
    page.get_by_label("Patient code").fill("P-2")
    press(page, "← Caseload")
    assert asks_before_leaving(page)
    press(page, "Finish enrolling")
    expect(page.get_by_label("Patient code")).to_have_value("P-2")
    press(page, "Clear the form")
    expect(page.get_by_label("Patient code")).to_be_empty()
