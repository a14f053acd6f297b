import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from studio.jitter import with_jitter

from edge_coach.analysis.readers.keypoints import KeypointTable
from edge_coach.body import HIPS

SCRIPT = Path(__file__).parents[2] / "scripts/simulate"


def simulate(out, *options):
    command = [sys.executable, SCRIPT, out, "--keypoints-only", "--fps", "5", *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_seed_gives_the_same_readable_clip_in_any_batch(tmp_path):
    simulate(tmp_path / "batch", "--count", "2", "--noise", "1")
    simulate(tmp_path / "alone", "--count", "1", "--noise", "1", "--seed", "1")
    (table,) = (tmp_path / "alone").glob("001_switch_front_*.csv")
    truth = np.genfromtxt(table, delimiter=",", names=True)
    assert table.read_bytes() == (tmp_path / "batch" / table.name).read_bytes()
    assert truth["repetition"].max() == len(json.loads(table.with_suffix(".json").read_text())["repetitions"])
    assert [time_s for time_s, pose in KeypointTable(table) if pose] == truth["time_s"].tolist()


def test_an_unwritable_folder_gets_one_message(tmp_path):
    (tmp_path / "file").touch()
    done = simulate(tmp_path / "file/out", "--count", "1")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


def test_jitter_grows_with_the_person():
    still = np.zeros((50, 13, 2))
    still[:, HIPS, 1] = 100
    small, large = (
        with_jitter(np.random.default_rng(0), still * size, 30, 1) - still * size for size in (1, 2)
    )
    assert 1 < small.std() < 6
    assert np.allclose(large, 2 * small)
