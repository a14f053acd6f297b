import json
from contextlib import closing
from datetime import datetime
from unittest.mock import ANY
from urllib.parse import parse_qs

import pytest
from jsonschema import ValidationError
from simulated.fhir_server import check_against_schema
from simulated.histories import plan_for, write_history

from edge_coach.clinic.sync.sources import SOURCES
from edge_coach.coaching.events import Answer, Answered, Reason, Site, Topic
from edge_coach.records import rows
from edge_coach.records.database import FILE_NAME, Database
from edge_coach.records.rows import (
    KINDS,
    AnswerRow,
    CorrectionRow,
    PlanRow,
    RepetitionRow,
    SessionRow,
    VisitRow,
)
from edge_coach.terms import Pattern
from tests.records.story import WEDNESDAY

UNSEEN = {"score": None, "judged_share": 0, "range_deg": None, "peaks": {"forward_deg": None}}
WRONG_TIME = datetime.fromisoformat("2025-05-13T00:00:00+00:00")


def said(element):
    if "dataAbsentReason" in element:
        return None
    if amount := element.get("valueQuantity"):
        assert amount["system"] == "http://unitsofmeasure.org"
        return amount["value"], amount["code"]
    if concept := element.get("valueCodeableConcept"):
        return concept["coding"][0]["code"]
    return element.get("valueString", element.get("valueBoolean"))


def components(observation):
    return {each["code"]["coding"][0]["code"]: said(each) for each in observation["component"]}


def sent(home, server, kind=SessionRow):
    home.sync()
    return [server.observation(row) for row in home.rows(kind)]


def test_every_table_is_sent_or_knowingly_kept_back():
    without_a_source = {rows.PlanRow, rows.CorrectionRow, rows.TraceRow, rows.HealthRow}
    assert {source.kind for source in SOURCES} | without_a_source == set(KINDS)


def test_a_history_passes_the_validator_and_the_schema(home, server):
    write_history(home.folder, days=2)
    home.wait(1, clock_trusted=False, boot_id="unset")
    home.begin(plan_for())
    home.repeat(**UNSEEN)
    home.end(Reason.PAIN)
    status = home.sync()
    assert (status.waiting, status.rejected) == (0, ())
    assert status.acknowledged == len(server.stored()) > 15
    for bundle in server.bundles():
        check_against_schema(bundle)


def test_both_checks_can_fail(home, server):
    home.visit()
    home.sync()
    (bundle,) = server.bundles()
    session = bundle["entry"][-1]["resource"]
    session["contained"][0]["status"] = "banana"
    with pytest.raises(ValidationError):
        check_against_schema(bundle)
    server.call("reset")
    session["dataAbsentReason"] = {"text": "beside a value"}
    assert "obs-6" in str(server.call("fhir", **bundle)["issue"])


def test_a_session_holds_its_dose_compensation_and_repetitions(home, server):
    home.begin(plan_for())
    home.repeat(1, range_deg=80)
    home.repeat(2, compensations=(Pattern.TRUNK_FORWARD,), peaks={"elevation_cm": 1.25}, reached=False)
    home.repeat(3, **UNSEEN)
    home.end(Reason.TIRED)
    (session,) = sent(home, server)
    assert (said(session), session["bodySite"]["text"]) == ("cup", "Left arm")
    assert session["effectiveDateTime"] == WEDNESDAY.isoformat()
    expected = {
        "ending": "tired",
        "duration": (12, "s"),
        "repetitions_asked": (20, "{count}"),
        "repetitions_done": (3, "{count}"),
        "repetitions_reaching_target": (2, "{count}"),
        "repetitions_judged": (2, "{count}"),
        "repetitions_with_trunk_forward": (1, "{count}"),
        "repetitions_judged_for_trunk_forward": (2, "{count}"),
        "repetitions_with_other": None,
        "repetitions_judged_for_other": (0, "{count}"),
        "repetitions_with_shoulder_elevation": (0, "{count}"),
        "repetitions_judged_for_shoulder_elevation": (1, "{count}"),
        "median_range": (90, "deg"),
        "median_smoothness": None,
        "threshold_forward": (10, "deg"),
    }
    assert components(session).items() >= expected.items()
    assert session["hasMember"] == [{"reference": f"#{each['id']}"} for each in session["contained"]]
    repetitions = [components(each) for each in session["contained"]]
    assert [each["compensation"] for each in repetitions] == ["none", "trunk_forward", None]
    assert [each["trunk_forward"] for each in repetitions] == [False, True, None]
    assert [each["trunk_rotation"] for each in repetitions] == [None] * 3
    assert repetitions[1]["peak_elevation"] == (1.25, "cm")


def test_plans_and_corrections_travel_inside_their_visits_and_sessions(home, server):
    personal = dict.fromkeys(("phones", "goal", "message"), ANY)
    write_history(home.folder, days=2)
    plans = {plan.id: plan.content for plan in home.rows(PlanRow)}
    for row, visit in zip(home.rows(VisitRow), sent(home, server, VisitRow), strict=True):
        prescribed = json.loads(components(visit)["plan"])
        assert not personal.keys() & prescribed and prescribed | personal == plans[row.plan_id]
    told = [
        (each["code"]["coding"][0]["code"], said(each))
        for session in sent(home, server)
        for each in session["component"]
        if each["code"]["text"].startswith("Correction of")
    ]
    spoken = home.rows(CorrectionRow)
    assert told == [(f"correction_of_{row.pattern}", (round(row.time_s, 4), "s")) for row in spoken] != []


def test_a_session_that_nobody_saw_is_not_free_of_compensation(home, server):
    home.begin(plan_for())
    home.repeat(**UNSEEN)
    home.end()
    figures = components(*sent(home, server))
    assert figures["repetitions_judged"] == (0, "{count}")
    assert figures["repetitions_compensated"] is figures["mean_score"] is None


def test_pain_is_sent_without_waiting_for_the_visit_to_end(home, server):
    home.begin(plan_for())
    home.record(Answered(Topic.PAIN_DURING, Answer.STRONG_PAIN))
    (answer,) = sent(home, server, AnswerRow)
    assert (answer["code"]["text"], said(answer)) == ("Pain during", "strong_pain")
    home.end(Reason.PAIN)
    assert said(*sent(home, server, VisitRow)) == "pain"


def test_what_is_added_to_an_answer_after_it_was_sent_follows_it(home, server):
    home.begin(plan_for())
    home.record(Answered(Topic.PAIN_BEFORE, Answer.STRONG_PAIN))
    (first,) = sent(home, server, AnswerRow)
    (row,) = home.rows(AnswerRow)
    with closing(Database.for_writing(home.folder / FILE_NAME)) as database:
        database.put([row.model_copy(update={"site": Site.HAND, "taken_back": True})])
    home.sync()
    amendment = server.observation(row.model_copy(update={"id": f"{row.id}-amended"}))
    assert (said(first), said(amendment)) == ("strong_pain", "taken_back")
    assert components(amendment).items() >= {"answer_id": row.id, "pain_site": "hand"}.items()


def test_results_refer_to_one_nameless_patient_and_one_device(home, server):
    for _ in range(2):
        home.visit()
        home.sync(patient_system="https://clinic.example/codes")
    (patient,), (device,) = server.stored("Patient"), server.stored("Device")
    assert patient.keys() == {"resourceType", "id", "meta", "identifier"}
    assert patient["identifier"] == [{"system": "https://clinic.example/codes", "value": "P-017"}]
    everything = [each for one in server.stored() for each in (one, *one.get("contained", []))]
    assert {each["subject"]["reference"] for each in everything} == {f"Patient/{patient['id']}"}
    assert {each["device"]["reference"] for each in server.stored()} == {f"Device/{device['id']}"}


def test_results_keep_the_patient_whose_plan_was_in_force(home, server):
    for code in (None, "A", "B", "C", "A"):
        home.visit(patient=code)
    sessions = sent(home, server)
    codes = {f"Patient/{each['id']}": each["identifier"][0]["value"] for each in server.stored("Patient")}
    assert [codes[each["subject"]["reference"]] for each in sessions] == list("AABCA")


def test_results_wait_for_a_patient_code(home, server):
    home.visit(patient=None)
    assert "patient code" in home.sync().rejected[0].cause
    assert not server.requests()
    home.visit(patient="A")
    assert home.sync(retry=True).acknowledged == 4


def test_typed_text_cannot_widen_a_search(home, server):
    home.visit()
    home.sync(patient_system=r"urn:a,b|c$d\e&_id=1#+")
    query = server.bundles()[0]["entry"][0]["request"]["ifNoneExist"]
    assert parse_qs(query) == {"identifier": [r"urn:a\,b\|c\$d\\e&_id=1#+|P-017"]}


def test_a_time_that_cannot_be_trusted_is_left_out(home, server):
    home.wait(0, time=WRONG_TIME, clock_trusted=False)
    home.visit()
    home.wait(0, time=WEDNESDAY, clock_trusted=True, boot_id="second boot")
    (session,) = sent(home, server)
    assert "effectiveDateTime" not in session
    assert session["meta"]["tag"][0]["code"] == "time_unknown"
    assert "2025-05-13" in session["note"][0]["text"]


@pytest.mark.parametrize("rebooted", [False, True])
def test_a_clock_set_later_in_the_same_boot_corrects_the_time(home, server, rebooted):
    home.wait(0, time=WRONG_TIME, clock_trusted=False)
    home.visit()
    home.wait(56, time=WEDNESDAY, clock_trusted=True)
    if rebooted:
        home.recorder.note("clock_unset", cleared=True)
        home.wait(900, boot_id="second boot")
    (session,) = sent(home, server)
    assert session["effectiveDateTime"] == "2027-03-10T09:59:00+01:00"
    assert session["meta"]["tag"][0]["code"] == "time_corrected"


def test_a_repetition_salvaged_without_its_session_is_sent_alone(home, server):
    home.visit()
    home.recorder.writer.settle()
    with closing(Database.for_writing(home.folder / FILE_NAME)) as database:
        database.connection.execute("DELETE FROM sessions")
    assert said(*sent(home, server, RepetitionRow)) == (1, "{count}")
