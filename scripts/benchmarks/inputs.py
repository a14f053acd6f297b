"""Made-up inputs. Each is made once, and again when the code that makes it changes."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import ROOT

from benchmarks.meter import call

CACHE = ROOT / "build/benchmark"
HISTORIES = {"a week": 7, "six weeks": 42, "a year": 365}  # days, of about 1,000 movements each
HISTORY_SOURCES = [
    "scripts/simulated/histories.py",
    "scripts/simulated/clinic.py",
    "edge_coach/clinic/usb/enrolment.py",
    "edge_coach/plan/model.py",
    "edge_coach/records/schema.py",
]


def cached_input(name, maker, *arguments, sources=()):
    """Returns the path that `maker`, a function of `inside/`, has written."""
    module = Path(__file__).with_name("inside") / f"{maker.partition('.')[0]}.py"
    recipe = b"".join((ROOT / source).read_bytes() for source in (module, *sources))
    path = CACHE / name / hashlib.sha256(repr(arguments).encode() + recipe).hexdigest()[:12] / name
    if not path.exists():
        shutil.rmtree(CACHE / name, ignore_errors=True)
        path.parent.mkdir(parents=True)
        with TemporaryDirectory(dir=path.parent) as draft:
            call(maker, Path(draft, name), *arguments)
            Path(draft, name).rename(path)
    return path


def history(days, scratch):
    """Returns an enrolled patient's data folder, as a copy that may be written to."""
    kept = cached_input(f"history-{days}", "histories.write", days, sources=HISTORY_SOURCES)
    return Path(shutil.copytree(kept, scratch / kept.name))
