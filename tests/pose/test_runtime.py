import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import pytest

from edge_coach.pose import movenet, runtime, tracker
from edge_coach.pose.runtime import coral_attached, open_runtime
from edge_coach.terms import PoseModel


@pytest.mark.parametrize(("ids", "found"), [("1a6e:089a", True), ("18d1:9302", True), ("18d1:4ee7", False)])
def test_a_coral_is_known_by_either_of_its_usb_ids(tmp_path, ids, found):
    (tmp_path / "2-1").mkdir()
    for name, value in zip(("idVendor", "idProduct"), ids.split(":"), strict=True):
        (tmp_path / "2-1" / name).write_text(value + "\n")
    assert coral_attached(tmp_path) == found


class Interpreter:
    def __init__(self, num_threads, experimental_delegates, model_path=None, model_content=None):
        self.loaded.append((model_content or Path(model_path).read_bytes(), experimental_delegates))

    def allocate_tensors(self):
        pass

    def get_input_details(self):
        return [{"index": 0, "name": "only"}]

    get_output_details = get_input_details


@pytest.fixture
def driver(monkeypatch, tmp_path):
    """tflite-runtime as it is with a Coral plugged in."""
    module = ModuleType("tflite_runtime.interpreter")
    module.Interpreter = type("Interpreter", (Interpreter,), {"loaded": []})
    module.load_delegate = lambda library: f"delegate of {library}"
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr(runtime, "find_spec", lambda name: ModuleSpec(name, None))
    monkeypatch.setattr(runtime, "coral_attached", lambda: True)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: f"lib{name}.so.1")
    monkeypatch.setattr(tracker, "model_path", lambda name, fetch: tmp_path / name)
    monkeypatch.setattr(movenet, "bypass", lambda model, index: model)
    for name in ("movenet", "movenet_edgetpu"):
        (tmp_path / name).write_text(name)
    return module


def test_a_coral_runs_the_edge_tpu_build_of_movenet(driver):
    opened = tracker.open_tracker()
    assert (opened.model, opened.backend) == (PoseModel.MOVENET, "edgetpu")
    assert driver.Interpreter.loaded == [(b"movenet_edgetpu", ["delegate of libedgetpu.so.1"])]


def test_a_coral_that_does_not_answer_leaves_the_cpu_of_the_runtime_already_loaded(driver):
    def refuse(library):
        raise ValueError("Failed to load delegate")

    driver.load_delegate = refuse
    assert tracker.open_tracker(PoseModel.MOVENET).backend == "tflite-runtime"
    assert driver.Interpreter.loaded == [(b"movenet", [])]


def test_loading_a_model_prints_nothing(capfd):
    tracker.open_network(PoseModel.BLAZEPOSE, open_runtime(coral=False))
    assert capfd.readouterr().err == ""
