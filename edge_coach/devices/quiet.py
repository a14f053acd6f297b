"""Silences ALSA and JACK.

They print dozens of lines at each look for a missing speaker, which would flood the journal.
"""

import ctypes
from contextlib import suppress

ERROR_HOOKS = {"libasound.so.2": "snd_lib_error_set_handler", "libjack.so.0": "jack_set_error_function"}


def silence_sound_libraries() -> None:
    for library, hook in ERROR_HOOKS.items():
        with suppress(OSError):  # it is not installed
            # Any C function that ignores its arguments will do. A Python one could be called in shutdown.
            ctypes.CDLL(library)[hook](ctypes.CDLL(None).getpid)
