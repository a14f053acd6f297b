"""A wipe may follow the server's answer, so a check-up must arrive whole."""

import json
from dataclasses import asdict, fields

import numpy as np
from simulated.fhir_server import check_against_schema
from simulated.histories import store

from edge_coach.balance.stored import pack, results_of
from edge_coach.face.measurement import Curves, Measurement
from edge_coach.records.rows import BalanceRow, FaceRow, ReachTestRow, VisitRow
from tests.clinic.sync.test_resources import components


def send(home, server, kind, **findings):
    home.visit()
    home.recorder.writer.settle()
    (visit,) = home.rows(VisitRow)
    row = kind(**visit.model_dump() | {"id": "check"}, visit_id=visit.id, software_version="1", **findings)
    store(home.folder, [row])
    assert home.sync().rejected == ()
    for bundle in server.bundles():
        check_against_schema(bundle)
    return server.observation(row)


def test_a_balance_check_up_arrives_with_its_path(home, server):
    times_s = np.arange(7001) / 100
    path = pack(times_s, np.random.default_rng(0).normal(0, 0.5, (len(times_s), 2)))
    sent = send(
        home, server, BalanceRow, condition="counting", sway_shown=True, path=path, **results_of(path)
    )
    assert components(sent)["packed_path"] == path


def test_a_face_check_up_arrives_with_all_that_was_measured(home, server):
    curves = Curves(**{each.name: [None, 0.5, 1.0] for each in fields(Curves)})
    take = asdict(Measurement(symmetry=0.5, left=0.1, right=0.2, points={"brow": [0, 0.1]}, curves=curves))
    (smile,) = send(home, server, FaceRow, takes={"smile": take}, measured=1)["contained"]
    assert json.loads(components(smile)["measurement"]) == take


def test_a_borderline_face_arrives_with_its_uncertainty_and_is_not_called_even(home, server):
    upper = {"upper_symmetry": 0.95, "upper_uncertainty": 0.1, "upper_borderline": False}
    lower = {"lower_symmetry": 0.4, "lower_uncertainty": 0.5, "lower_borderline": True}
    sent = components(send(home, server, FaceRow, **upper, **lower))
    assert sent["lower_face_symmetry_uncertainty"] == (0.5, "1") and sent["lower_face_borderline"] is True
    assert (sent["upper_face_weak_side"], sent["lower_face_weak_side"]) == ("neither", None)


def test_a_reach_test_arrives_with_each_direction(home, server):
    up = {"name": "up", "bearing_deg": 0, "arms": 0.55, "share": 0.5}
    (direction,) = send(home, server, ReachTestRow, directions=[up], reach=0.5)["contained"]
    assert components(direction) == {
        "bearing": (0, "deg"),
        "hand_travel": (0.55, "{arm_length}"),
        "share_of_healthy_reach": (50, "%"),
    }
