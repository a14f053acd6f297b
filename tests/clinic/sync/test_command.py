import json
import os

import pytest
from simulated.sync_faults import arrivals, sync_through_faults, write_sessions
from typer.testing import CliRunner

from edge_coach.cli import app
from edge_coach.errors import CoachError
from edge_coach.records.rows import SessionRow


def sync(folder, *options):
    return CliRunner().invoke(app, ["sync", "--data", str(folder), *options], catch_exceptions=False)


def test_it_is_off_until_configured(tmp_path):
    result = sync(tmp_path, "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"configured": False})
    assert not any(tmp_path.iterdir())


def test_a_named_settings_file_must_exist(tmp_path):
    with pytest.raises(CoachError, match="cannot be read"):
        sync(tmp_path, "--settings", str(tmp_path / "typo.yaml"))


def test_a_key_is_made_once_and_its_printed_half_signs_it_in(home, server):
    def sync_key(*options):
        return CliRunner().invoke(app, ["sync-key", str(home.folder / "key.pem"), *options]).stdout

    public = sync_key("--algorithm", "es384")
    assert sync_key() == public and json.loads(public)["keys"][0]["alg"] == "ES384"
    assert os.name != "posix" or (home.folder / "key.pem").stat().st_mode & 0o077 == 0
    settings = f"url: {server.url}\nclient_id: {server.demand_key(public)}\nprivate_key_file: key.pem"
    (home.folder / "sync.yaml").write_text(settings)
    home.visit()
    home.recorder.writer.settle()
    assert (sync(home.folder).exit_code, len(server.stored())) == (0, 2)


def test_it_says_what_was_rejected_and_retries_when_asked(home, server):
    home.visit()
    (home.folder / "sync.yaml").write_text(f"url: {server.url}")
    server.set(refusals={home.rows(SessionRow)[0].id: "Unknown ward"})
    result = sync(home.folder)
    assert result.exit_code == 75
    assert "Unknown ward" in result.stdout
    server.set(refusals={})
    result = sync(home.folder, "--retry", "--json")
    assert (result.exit_code, json.loads(result.stdout)["acknowledged"]) == (0, 2)


@pytest.mark.parametrize("smart", [False, True])
def test_sessions_arrive_exactly_once_through_faults_and_kills(tmp_path, server, smart):
    expected = write_sessions(tmp_path, 21)
    sync_through_faults(tmp_path, server, 21, rounds=1, smart=smart)
    assert arrivals(server) == sorted(expected.items())
    assert len(server.stored("Patient")) == len(server.stored("Device")) == 1
