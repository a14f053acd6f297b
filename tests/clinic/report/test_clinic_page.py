"""The clinic's own copy: the passphrase, the caseload, and handing devices over."""

import json
import re
from itertools import count

from playwright.sync_api import expect
from simulated.browser import card, download, enter_clinic, open_stick, press, type_passphrase
from simulated.clinic import CLINIC, PASSPHRASE, Clinic
from simulated.histories import write_history

from edge_coach.assessment.posture import Thresholds
from edge_coach.clinic.contents import gather
from edge_coach.clinic.usb.enrolment import load_enrolment
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.export_file import seal_export
from edge_coach.clinic.usb.intake import take_in, take_setup
from edge_coach.plan.model import Plan
from edge_coach.records.rows import PlanRow
from tests.clinic.report.diary import Diary
from tests.clinic.usb.exports import open_export


def enrolment_of(clinic, folder):
    data = folder / clinic.enrolment
    take_setup(data, clinic.save_setup(folder / "setup.json"))
    return load_enrolment(data)


def export_of(contents, enrolment):
    return b"".join(seal_export(contents, enrolment))


def diary_of(patient, *answers):
    diary = Diary(patient=patient)
    for day, answer in enumerate(answers):
        diary.visit(day, answers={"pain_after": answer})
    return diary.exported(len(answers))


def test_a_stick_lists_each_patients_newest_export_with_pain_first(clinic_page, tmp_path):
    stick = tmp_path / "stick"
    a, b, c, e = (enrolment_of(Clinic(code, f"{code}0" * 8), tmp_path) for code in "abce")
    stranger = enrolment_of(Clinic("d", "d0" * 8, "another passphrase"), tmp_path)
    whole = export_of(diary_of("c", "fine", "mild_pain"), c)
    files = {
        "a.export": export_of(diary_of("a", "fine"), a),
        "b (2).export": export_of(diary_of("b", "fine"), b),
        "older/B.EXPORT": export_of(diary_of("b", "fine", "strong_pain"), b),
        "c.export": whole,
        "d.export": export_of(diary_of("d", "fine"), stranger),
        "edge-coach-cut.export": whole[:900],
        "clinic.html": (tmp_path / "clinic.html").read_bytes(),
        ".Trashes/501/e.export": export_of(diary_of("e", "fine"), e),
        "$RECYCLE.BIN/$R1.export": whole[:900],
        "holiday.jpg": b"\xff\xd8",
    }
    for name, content in files.items():
        (stick / name).parent.mkdir(parents=True, exist_ok=True)
        (stick / name).write_bytes(content)
    enter_clinic(clinic_page, PASSPHRASE)
    open_stick(clinic_page, stick)
    assert card(clinic_page, "3 patients").get_by_role("button").all_inner_texts() == ["b", "c", "a"]
    refused = card(clinic_page, "2 files could not be opened")
    expect(refused.get_by_role("row", name="d.export")).to_contain_text("another passphrase")
    expect(refused.get_by_role("row", name="edge-coach-cut.export")).to_contain_text("damaged")
    press(clinic_page, "a")
    expect(card(clinic_page, "Dose")).to_contain_text("10 of 10")


def show_caseload(page, tmp_path, *exports):
    """Shows a caseload and gives its lines. Each export is its contents, and the clinic that seals it."""
    (stick := tmp_path / "stick").mkdir()
    for number, (contents, clinic) in enumerate(exports):
        (stick / f"{number}.export").write_bytes(export_of(contents, enrolment_of(clinic, tmp_path)))
    enter_clinic(page, PASSPHRASE)
    open_stick(page, stick)
    return page.get_by_role("region", name=re.compile(r"\d patient")).locator("tbody tr")


def test_the_caseload_misses_no_pain_among_many_visits_and_no_silence(clinic_page, tmp_path):
    busy, gone, hurt = (Diary(patient=code) for code in ("busy", "gone", "hurt"))
    busy.visit(50, answers={"pain_after": "mild_pain"})
    for day in sorted([*range(51, 57)] * 3):
        busy.visit(day, answers={"pain_after": "fine"})
    gone.visit(0, answers={"pain_after": "fine"})
    hurt.visit(0, answers={"pain_after": "strong_pain"})
    exports = [(each.exported(56), Clinic(each.plan.patient)) for each in (gone, hurt, busy)]
    expect(show_caseload(clinic_page, tmp_path, *exports)).to_have_text(
        [
            re.compile(r"hurt.*Earlier: strong pain.*No visit since 2 Mar 2026"),
            re.compile(r"busy.*Mild pain: 1.*7 of 7"),
            re.compile(r"gone.*No visit since 2 Mar 2026"),
        ]
    )


def patient_with(code, answers_by_day, exported_day):
    diary = Diary(patient=code)
    for day, answers in answers_by_day.items():
        diary.visit(day, answers=answers)
    return diary.exported(exported_day), Clinic(code)


def test_warning_signs_lead_the_caseload_and_old_exports_end_it(clinic_page, tmp_path):
    fine, signs = {"pain_after": "fine"}, {"feeling": "warning_signs"}
    lines = show_caseload(
        clinic_page,
        tmp_path,
        patient_with("old", {9: {"pain_after": "strong_pain"}}, 10),
        patient_with("well", {59: fine}, 60),
        patient_with("sore", {59: {"pain_after": "mild_pain"}}, 60),
        patient_with("signs-earlier", {45: signs, 59: fine}, 60),
        patient_with("signs-old", {9: signs}, 10),
    )
    expect(lines.get_by_role("button")).to_have_text(["signs-earlier", "signs-old", "sore", "well", "old"])
    expect(lines.filter(has_text="Old export")).to_have_count(2)


def test_a_receipt_marks_a_patient_discharged_until_they_exercise_again(clinic_page, tmp_path):
    page, diary, stick = clinic_page, Diary(patient=CLINIC.patient), tmp_path / "stick"
    diary.visit(0)
    show_caseload(page, tmp_path, (diary.exported(1), CLINIC))
    press(page, CLINIC.patient)
    press(page, "Discharge or replace")
    page.get_by_label("I have filed this export").check()
    download(page, "Save the receipt", stick)
    press(page, "← Caseload")
    expect(card(page, "1 discharged")).to_contain_text(CLINIC.patient)

    page.evaluate("localStorage.clear()")  # another computer has only the stick
    page.reload()
    enter_clinic(page, PASSPHRASE)
    open_stick(page, stick)
    expect(card(page, "1 discharged")).to_contain_text(CLINIC.patient)

    diary.visit(2, answers={"pain_after": "strong_pain"})
    (stick / "later.export").write_bytes(export_of(diary.exported(3), enrolment_of(CLINIC, tmp_path)))
    open_stick(page, stick)
    expect(card(page, "1 patient")).to_contain_text("Strong pain")


def test_an_old_devices_export_does_not_hide_a_replacement_that_began_afresh(clinic_page, tmp_path):
    afresh = Diary(patient=CLINIC.patient)
    afresh.tables[PlanRow].clear()
    afresh.numbers = count(1_000)
    unused = afresh.exported(5)
    afresh.prescribe(patient=CLINIC.patient)
    afresh.visit(6, answers={"pain_after": "strong_pain"})
    histories = (diary_of(CLINIC.patient, *["fine"] * 4), unused, afresh.exported(7))
    lines = show_caseload(clinic_page, tmp_path, *((each, CLINIC) for each in histories))
    expect(lines).to_have_text([re.compile(r"Strong pain: 1.*4 of 6")])


def test_a_devices_keys_make_no_export_of_another_patient(clinic_page, tmp_path):
    exports = [(diary_of(code, "fine"), CLINIC) for code in (CLINIC.patient, "other")]
    expect(show_caseload(clinic_page, tmp_path, *exports)).to_have_count(1)
    expect(card(clinic_page, "1 file could not be opened")).to_contain_text("1.export")


def test_the_form_leaves_every_exercise_with_the_defaults_of_a_plan_written_by_hand(clinic_page, tmp_path):
    enter_clinic(clinic_page, PASSPHRASE)
    press(clinic_page, "Enrol a patient")
    clinic_page.get_by_label("Patient code").fill("P-1")
    clinic_page.locator("[name=side]").select_option("left")
    card(clinic_page, "Exercises").locator("[name=name]").first.select_option("switch")
    press(clinic_page, "Add an exercise")
    saved = json.loads(download(clinic_page, "Save the set-up file", tmp_path).read_text())["plan"]
    plan = Plan.model_validate(saved)
    assert [plan.setup(each, plan.side).thresholds for each in plan.exercises] == 4 * [Thresholds()]


def test_a_script_added_to_an_old_export_never_runs(fixtures, clinic_page):
    fixtures.export.write_bytes(b"<script>document.title = 'It ran'</script>" + fixtures.export.read_bytes())
    enter_clinic(clinic_page, PASSPHRASE)
    open_stick(clinic_page, fixtures.export.parent)
    press(clinic_page, CLINIC.patient)
    expect(card(clinic_page, "Dose")).to_be_visible()
    assert clinic_page.title() == "Edge Coach"


def test_a_mistyped_passphrase_never_reaches_enrolment(clinic_page):
    enter_clinic(clinic_page, PASSPHRASE)
    press(clinic_page, "Lock")
    slips = {
        PASSPHRASE.replace("mosaic", "mosiac"): "Word 3 is misspelt",
        PASSPHRASE.replace(" walnut", ""): "this has 5",
        PASSPHRASE.replace("acorn", "abacus"): "not the passphrase last used here",
    }
    for typed, advice in slips.items():
        type_passphrase(clinic_page, typed)
        expect(clinic_page.get_by_role("status")).to_contain_text(advice)
    assert "acorn" not in clinic_page.evaluate("JSON.stringify(localStorage)")


def test_a_device_is_given_new_keys_and_then_replaced(clinic_page, tmp_path):
    old, new, stick = tmp_path / "old", tmp_path / "new", tmp_path / "stick"
    lost = Clinic(passphrase="the lost words")
    take_setup(old, lost.save_setup(tmp_path / "setup.json"))
    write_history(old, 2)
    enter_clinic(clinic_page, PASSPHRASE)
    press(clinic_page, "New keys for a device")
    clinic_page.get_by_label("Patient code").fill(lost.patient)
    take_setup(old, download(clinic_page, "Save the new keys", tmp_path))
    stick.mkdir()
    exported = open_export(export(old, stick), PASSPHRASE)

    press(clinic_page, "← Caseload")
    open_stick(clinic_page, stick)
    press(clinic_page, lost.patient)
    press(clinic_page, "Discharge or replace")
    download(clinic_page, "Save the set-up file", stick)
    take_in(new, stick)
    assert gather(new).tables == exported.tables == gather(old).tables
    assert load_enrolment(new).keys == load_enrolment(old).keys
