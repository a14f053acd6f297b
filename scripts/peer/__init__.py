"""MediaPipe Pose 0.10.21 as a yardstick. It needs numpy 1, so it lives in an environment of its own."""

import os
import sys
from pathlib import Path

from benchmarks.meter import measure
from environment import ROOT, install

# Only what Pose imports. MediaPipe's own list adds JAX and a desktop OpenCV.
NEEDED = [
    "absl-py",
    "attrs",
    "flatbuffers",
    "matplotlib",
    "numpy<2",
    "opencv-python-headless<4.12",
    "protobuf<5",
]
MAX_PYTHON = (3, 12)
DEMO_CLIP = ROOT / "edge_coach/app/demo_patient.mp4"


def add_peer_option(parser):
    parser.add_argument(
        "--peer",
        type=Path,
        default=os.environ.get("EDGE_COACH_PEER"),
        metavar="VENV",
        help="an environment that has mediapipe 0.10.21 (default: make .venv-peer)",
    )


def peer_python(venv):
    if venv:
        if not (venv / "bin/python").exists():
            sys.exit(f"{venv} is not a Python environment. Check --peer and EDGE_COACH_PEER.")
        return venv / "bin/python"
    if sys.version_info[:2] > MAX_PYTHON:
        sys.exit("MediaPipe 0.10.21 needs Python 3.12 or older. Install it with one, and pass --peer VENV.")
    install(ROOT / ".venv-peer", "--quiet", *NEEDED)
    return install(ROOT / ".venv-peer", "--quiet", "--no-deps", "mediapipe==0.10.21")


def run_peer(python, clip):
    return measure(python, Path(__file__).with_name("mediapipe_pose.py"), clip)
