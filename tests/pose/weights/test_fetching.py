"""The manifest is swapped for stand-ins, served from loopback and from a local wheel."""

import json
import os
import sys
from dataclasses import replace
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from simulated.slow_server import DRIPS, dripping_server

from edge_coach.cli import main
from edge_coach.errors import CoachError
from edge_coach.pose.weights.manifest import ModelFile, manifest
from edge_coach.pose.weights.store import model_path


def stand_in(name, **source):
    return ModelFile(name, "a test", "none", f"{name}.tflite", sha256(name.encode()).hexdigest(), **source)


class QuietHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.path = self.path.replace(f"http://{self.headers['Host']}/by-proxy", "")
        if self.path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "extra.tflite").write_text("extra")
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        models = [stand_in(name, wheel="holder==1") for name in ("first", "second")]
        models.append(stand_in("extra", site=f"http://127.0.0.1:{server.server_port}", optional=True))
        with patch.dict(manifest(), {model.name: model for model in models}, clear=True):
            yield folder
        server.shutdown()


@pytest.fixture(autouse=True)
def cache(site, tmp_path, monkeypatch):
    with ZipFile(site / "holder-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("holder-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: holder\nVersion: 1\n")
        wheel.writestr("holder-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        wheel.writestr("first.tflite", "first")
        wheel.writestr("second.tflite", "second")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", site.as_uri())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("EDGE_COACH_MODELS", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def models(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["edge-coach", "models", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def ready(models):
    return [row["name"] for row in json.loads(models("list", "--json")[1])["models"] if row["ready"]]


def test_fetch_gets_every_model(models):
    assert ready(models) == []
    assert models("fetch")[0] == 0
    assert ready(models) == ["first", "second", "extra"]


def test_an_optional_model_out_of_reach_is_reported_and_the_rest_arrive(models, site):
    (site / "extra.tflite").unlink()
    code, _, message = models("fetch")
    assert (code, ready(models)) == (0, ["first", "second"])
    assert "extra.tflite" in message
    assert "--from" in message


def test_a_model_asked_for_by_name_is_not_optional(models, site):
    (site / "extra.tflite").unlink()
    assert models("fetch", "extra")[0] == 2
    (site / "first.tflite").write_text("first")
    assert models("fetch", "first", "extra", "--from", site)[0] == 2
    assert ready(models) == []


def test_a_wheel_that_pip_cannot_get_is_one_message(models, site, cache):
    next(site.glob("*.whl")).unlink()
    code, _, message = models("fetch")
    assert (code, message.count("\n"), cache.exists()) == (2, 1, False)
    assert "holder==1" in message


def test_a_download_with_the_wrong_checksum_leaves_nothing(models, site, cache):
    (site / "extra.tflite").write_text("ext")
    code, _, message = models("fetch", "extra")
    assert (code, message.count("\n"), cache.exists()) == (2, 1, False)
    assert "checksum" in message


def move_extra(folder):
    site = manifest()["extra"].site
    manifest()["extra"] = replace(manifest()["extra"], site=f"{site}/{folder}")
    return site


def test_a_redirect_is_followed():
    move_extra("moved")
    assert model_path("extra").read_text() == "extra"


def test_the_environments_proxy_is_used(monkeypatch):
    monkeypatch.setenv("http_proxy", move_extra("by-proxy"))
    with pytest.raises(CoachError, match="404"):
        model_path("extra")
    monkeypatch.setenv("no_proxy", "")
    assert model_path("extra").read_text() == "extra"


@pytest.mark.parametrize("proxy", ["gopher://127.0.0.1", "http://127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_one_message(models, monkeypatch, proxy):
    monkeypatch.setenv("http_proxy", proxy)
    code, _, message = models("fetch", "extra")
    assert (code, message.count("\n"), "could not be downloaded" in message) == (2, 1, True)


def test_a_download_past_the_limit_is_given_up(site, cache, monkeypatch):
    monkeypatch.setattr("edge_coach.pose.weights.fetching.MAX_MODEL_BYTES", 1 << 20)
    (site / "extra.tflite").write_bytes(bytes((1 << 20) + 1))
    with pytest.raises(CoachError, match="over 1 MB"):
        model_path("extra")
    assert not cache.exists()


@pytest.mark.parametrize("drip", DRIPS)
def test_a_download_that_never_ends_is_given_up(models, monkeypatch, drip):
    monkeypatch.setattr("edge_coach.pose.weights.fetching.MODEL_LIMIT_S", 0.2)
    with dripping_server(drip) as slow:
        manifest()["extra"] = replace(manifest()["extra"], site=slow)
        code, _, message = models("fetch", "extra")
    assert (code, "no whole reply came" in message) == (2, True)


def test_a_pip_that_never_ends_is_given_up(models, monkeypatch):
    monkeypatch.setattr("edge_coach.pose.weights.fetching.WHEEL_LIMIT_S", 1)
    with dripping_server("body") as slow:
        monkeypatch.setenv("PIP_FIND_LINKS", f"{slow}/holder-1-py3-none-any.whl")
        code, _, message = models("fetch", "first")
    assert (code, "pip did not finish" in message) == (2, True)


def test_from_takes_what_the_folder_has(models, site):
    assert models("fetch", "--from", site)[0] == 0
    assert ready(models) == ["extra"]


def test_one_wrong_file_in_the_folder_stops_them_all(models, site):
    (site / "first.tflite").write_text("first")
    (site / "second.tflite").write_text("something else")
    code, _, message = models("fetch", "--from", site)
    assert (code, ready(models)) == (2, [])
    assert str(site / "second.tflite") in message


@pytest.mark.parametrize(("name", "cause"), [("", "none of the models"), ("absent", "cannot be read")])
def test_a_folder_without_models_is_refused(models, tmp_path, name, cause):
    code, _, message = models("fetch", "--from", tmp_path / name)
    assert code == 2
    assert cause in message


def test_an_unwritable_cache_is_refused(models, site, monkeypatch):
    monkeypatch.setenv("EDGE_COACH_MODELS", str(site / "extra.tflite" / "cache"))
    code, _, message = models("fetch")
    assert code == 2
    assert "cannot be written" in message


def test_a_command_fetches_only_from_the_source_that_it_needs(models):
    assert model_path("first").read_text() == "first"
    assert ready(models) == ["first", "second"]


def test_a_cached_model_needs_no_source(site):
    model_path("extra")
    manifest()["extra"] = replace(manifest()["extra"], site=None)
    assert model_path("extra").read_text() == "extra"


def test_a_damaged_cache_is_mended_unless_fetching_is_forbidden():
    model_path("extra").write_text("rot")
    with pytest.raises(CoachError, match="checksum"):
        model_path("extra", fetch=False)
    assert model_path("extra").read_text() == "extra"
