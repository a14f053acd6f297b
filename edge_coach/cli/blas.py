"""NumPy's threads, for the commands that work a frame at a time."""

import os


def use_one_blas_thread() -> None:
    """Limits NumPy to one thread, as on arrays this small more only spin.

    Call it before NumPy is first imported.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
