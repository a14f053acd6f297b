"""Runs a process, and says what it cost."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from tempfile import TemporaryFile
from time import monotonic

from environment import ROOT, project_python


@dataclass(frozen=True)
class Run:
    output: bytes
    cpu_s: float
    peak_mb: float
    clock_s: float

    @property
    def result(self):
        return json.loads(self.output)

    def row(self, interface, given):
        return {"Interface": interface, "Input": given, "CPU s": self.cpu_s, "Peak MB": round(self.peak_mb)}


def measure(*command, typed="", keep_output=True, status=0, **options):
    """Measures a whole process, over all its threads. Exits with its message unless it gives `status`."""
    with TemporaryFile() as output, TemporaryFile() as messages:
        words = [str(word) for word in command]
        began_s = monotonic()
        process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=output, stderr=messages, **options)
        with process.stdin:
            process.stdin.write(typed.encode())
        _, ending, usage = os.wait4(process.pid, 0)
        clock_s = monotonic() - began_s
        process.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        messages.seek(0)
        if process.returncode != status:
            sys.exit(messages.read().decode(errors="replace").rstrip() or f"{' '.join(words)} failed")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        cpu_s = usage.ru_utime + usage.ru_stime
        return Run(output.read() if keep_output else b"", cpu_s, peak_bytes / 1e6, clock_s)


def coach(*words, **options):
    """Measures an `edge-coach` command.

    What it prints is dropped: holding years of it would count towards the next command's memory.
    """
    return measure(project_python(), "-m", "edge_coach", *words, keep_output=False, **options)


def call(function, *arguments):
    """Measures a function of `inside/`, in a process of its own. Paths reach it as text."""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts")}
    words = ["-m", "benchmarks.inside", function, json.dumps(arguments, default=str)]
    return measure(project_python(), *words, env=environment)


@cache
def pose_models():
    """Returns the models to measure: BlazePose, and MoveNet if it has been fetched."""
    coach("models", "fetch", "pose_detection", "pose_landmark")
    listed = measure(project_python(), "-m", "edge_coach", "models", "list", "--json").result["models"]
    has_movenet = any(model["name"] == "movenet" and model["ready"] for model in listed)
    return ["blazepose", "movenet"] if has_movenet else ["blazepose"]
