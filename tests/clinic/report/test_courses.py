"""Six weeks of a simulated patient with the real coach, as the report's first screen tells them."""

from datetime import date, timedelta

import numpy as np
import pytest
from playwright.sync_api import expect
from simulated.browser import card
from simulated.course.cameras import KeypointCamera
from simulated.course.cases import COURSE_DAYS, PATIENTS
from simulated.course.days import live_day

from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore

LAPTOP = {"width": 1280, "height": 720}
BRIEF = {"side": "left", "exercises": [{"name": "gather", "sets": 1, "repetitions": 2}], "reach_test": True}


@pytest.mark.parametrize(("patient", "verdict"), [("improving", "Improving"), ("steady", "No clear change")])
def test_only_a_patient_who_improves_is_said_to(open_report, page, tmp_path, patient, verdict):
    plan, rng = Plan.model_validate(BRIEF), np.random.default_rng(0)
    PlanStore(tmp_path).put(plan)
    conditions = PATIENTS[patient].conditions(rng, COURSE_DAYS)
    for day in range(0, COURSE_DAYS, 7):  # only the days with a reach test, to be quick
        today = date.today() - timedelta(COURSE_DAYS - day)
        live_day(tmp_path, today, conditions[day], KeypointCamera(rng, plan.side), rng)
    page.set_viewport_size(LAPTOP)
    recovery = card(open_report(tmp_path), "Recovery")
    expect(recovery.locator(".badge")).to_contain_text(verdict)
    expect(recovery.get_by_role("img", name="Reach by direction")).to_be_in_viewport(ratio=1)
