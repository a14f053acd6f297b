import json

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


def test_sessions_arrive_exactly_once_through_faults_and_kills(tmp_path, server):
    expected = write_sessions(tmp_path, 21)
    sync_through_faults(tmp_path, server, 21, rounds=1)
    assert arrivals(server) == sorted(expected.items())
    assert len(server.stored("Patient")) == len(server.stored("Device")) == 1
