"""Where a frame's CPU time goes when the network runs on a Coral."""

import time
from collections import Counter
from functools import wraps
from timeit import timeit

import cv2
import flatbuffers
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import ModelT

from benchmarks.inside.visits import TimedCamera, steps
from edge_coach.assessment.assessor import Assessor
from edge_coach.devices.framebuffer import Framebuffer
from edge_coach.pose.crop import Crop
from edge_coach.pose.runtime import LoadedModel
from edge_coach.pose.tracker import Tracker
from edge_coach.pose.weights.store import model_path
from edge_coach.screens.painter import Painter

# Neither is the host's work on a device with a Coral.
NETWORK = "network"
DECODING = "decoding"
STAGES = {
    "Crops": (Crop, "cut"),
    "Joint flow and tracking": (Tracker, "track"),
    "Posture and repetitions": (Assessor, "assess"),
    "Drawing at 720p": (Painter, "draw"),
    "Into the 16-bit framebuffer": (Framebuffer, "show"),
    NETWORK: (LoadedModel, "run"),
    DECODING: (TimedCamera, "next_frame"),
}
REST = "Coaching, speech, records and the rest"
RUNS = 200


class StageTimer:
    """Charges each stage its own time, less that of the stages that it calls."""

    def __init__(self):
        self.cpu_s = Counter()
        self.calls = Counter()
        self._open = [REST]
        self._since_s = time.process_time()

    def watch(self, stage, owner, name):
        method = getattr(owner, name)

        @wraps(method)
        def watched(*arguments, **options):
            self._charge()
            self._open.append(stage)
            self.calls[stage] += 1
            result = method(*arguments, **options)
            self._charge()
            self._open.pop()
            return result

        setattr(owner, name, watched)

    def take_totals(self):
        self._charge()
        totals = (self.cpu_s, self.calls)
        self.cpu_s = Counter()
        self.calls = Counter()
        return totals

    def _charge(self):
        now_s = time.process_time()
        self.cpu_s[self._open[-1]] += now_s - self._since_s
        self._since_s = now_s


def host_ms(frames):
    """Returns each stage's mean for a frame.

    MoveNet's CPU file stands in for the Coral, and is not charged.
    """
    timer, camera, cpu_s, calls = StageTimer(), TimedCamera(), Counter(), Counter()
    for stage, place in STAGES.items():
        timer.watch(stage, *place)
    for _ in steps("movenet", camera):
        step_cpu_s, step_calls = timer.take_totals()
        if camera.given_s:
            cpu_s, calls = cpu_s + step_cpu_s, calls + step_calls
        if calls[DECODING] == frames:
            break
    operators, operators_ms = _cpu_operators()
    share, yuyv = calls[NETWORK] / frames, np.zeros((480, 640, 2), np.uint8)
    cut_out = f"The {operators} CPU operators: {operators_ms:.2f} ms, in {share:.0%} of frames"
    return {
        "The camera's YUYV to BGR, 640 by 480": _mean_ms(lambda: cv2.cvtColor(yuyv, cv2.COLOR_YUV2BGR_YUYV)),
        cut_out: operators_ms * share,
        **{each: 1000 * cpu_s[each] / frames for each in [*STAGES, REST] if each not in (NETWORK, DECODING)},
    }


def _cpu_operators():
    """Counts and times the operators that a Coral leaves to the CPU.

    It runs the Coral's own file, with the compiled block cut out and that block's outputs made the inputs.
    """
    model = ModelT.InitFromPackedBuf(model_path("movenet_edgetpu").read_bytes())
    graph = model.subgraphs[0]
    (block,) = (each for each in graph.operators if model.operatorCodes[each.opcodeIndex].customCode)
    graph.operators.remove(block)
    graph.inputs = [*graph.inputs, *block.outputs]
    model.operatorCodes[block.opcodeIndex] = model.operatorCodes[graph.operators[0].opcodeIndex]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    interpreter = Interpreter(model_content=bytes(builder.Output()), num_threads=1)
    interpreter.allocate_tensors()
    for each in interpreter.get_input_details():
        noise = np.random.default_rng(0).integers(0, 100, each["shape"])
        interpreter.set_tensor(each["index"], noise.astype(each["dtype"]))
    return len(graph.operators), _mean_ms(interpreter.invoke)


def _mean_ms(work):
    return 1000 * timeit(work, timer=time.process_time, number=RUNS) / RUNS
