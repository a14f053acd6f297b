"""Runs a TFLite file, on either runtime, with or without a Coral."""

import ctypes.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from edge_coach.body import Image
from edge_coach.terms import CORAL_BACKEND

LITERT = "ai_edge_litert"
TFLITE = "tflite_runtime"
CORAL_USB_IDS = {("1a6e", "089a"), ("18d1", "9302")}  # before and after its firmware is loaded


def coral_attached(usb_devices: Path = Path("/sys/bus/usb/devices")) -> bool:
    ids = (
        (vendor.read_text().strip(), vendor.with_name("idProduct").read_text().strip())
        for vendor in usb_devices.glob("*/idVendor")
    )
    return not CORAL_USB_IDS.isdisjoint(ids)


class Runtime:
    """One interpreter package. A process must load only one: both export the same C symbols."""

    def __init__(self, package: str, threads: int = 1, delegate: Any = None) -> None:
        self._interpreter = import_module(f"{package}.interpreter")
        self._threads = threads
        self._delegates = [delegate] if delegate else []
        self.on_coral = bool(delegate)
        self.name = CORAL_BACKEND if delegate else package.replace("_", "-")

    def load(self, model: Path | bytes) -> "LoadedModel":
        source = {"model_content": model} if isinstance(model, bytes) else {"model_path": str(model)}
        return LoadedModel(
            self._interpreter.Interpreter(
                **source, num_threads=self._threads, experimental_delegates=self._delegates
            )
        )


def open_runtime(*, coral: bool, threads: int = 1) -> Runtime:
    """The Coral if it is wanted and answers; otherwise the CPU, where LiteRT is many times faster."""
    driver = coral and find_spec(TFLITE) and coral_attached() and ctypes.util.find_library("edgetpu")
    if not driver:
        return Runtime(LITERT if find_spec(LITERT) and TFLITE not in sys.modules else TFLITE, threads)
    try:
        return Runtime(TFLITE, threads, import_module(f"{TFLITE}.interpreter").load_delegate(driver))
    except ValueError:  # the driver could not claim the device
        return Runtime(TFLITE, threads)


class LoadedModel:
    def __init__(self, interpreter: Any) -> None:
        with _silenced_stderr():
            interpreter.allocate_tensors()
        self._interpreter = interpreter
        self._input = interpreter.get_input_details()[0]["index"]
        self._outputs = {output["name"]: output["index"] for output in interpreter.get_output_details()}

    def run(self, picture: Image) -> dict[str, Image]:
        self._interpreter.set_tensor(self._input, picture[None])
        self._interpreter.invoke()
        return {name: self._interpreter.get_tensor(index)[0] for name, index in self._outputs.items()}


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """Hides stderr, where the runtime's C code announces its CPU delegate. Errors still raise."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
