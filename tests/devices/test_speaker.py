import os
import shutil
import subprocess
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from edge_coach.coaching.signals import Notice
from edge_coach.devices.mixer import turn_up_mixer
from tests.conftest import skip_outside_ci
from tests.hardware import eventually, has_played, install_script, plug_in_speaker, write_files

SOUND = np.random.default_rng(0).integers(-9000, 9000, 20_000, dtype=np.int16)


@pytest.fixture
def speaker(tmp_path, monkeypatch):
    if not find_spec("pyaudio"):
        skip_outside_ci("needs PyAudio")
    from edge_coach.devices import pyaudio_speaker

    monkeypatch.setattr(pyaudio_speaker, "RETRY_S", 0.02)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    plug_in_speaker(tmp_path, "unwanted")
    with closing(pyaudio_speaker.PyAudioSpeaker(["usb", "telly"], tmp_path)) as speaker:
        eventually(lambda: speaker.fault is Notice.SPEAKER_MISSING)
        yield speaker


def test_a_speaker_plugged_in_late_plays_every_sample_of_what_comes_next(speaker, tmp_path):
    heard = plug_in_speaker(tmp_path, "usb")
    eventually(lambda: speaker.fault is None)
    speaker.play(lambda: SOUND)
    speaker_was_fed = eventually(lambda: has_played(heard, SOUND) and heard.stat().st_size)
    eventually(lambda: heard.stat().st_size > speaker_was_fed + 20_000)  # silence follows, on the same stream
    assert has_played(heard, SOUND)


def test_a_speaker_of_its_own_takes_over_from_the_tv(speaker, tmp_path):
    plug_in_speaker(tmp_path, "telly")
    eventually(lambda: speaker.output == "telly")
    heard = plug_in_speaker(tmp_path, "usb")
    eventually(lambda: speaker.output == "usb")
    speaker.play(lambda: SOUND)
    eventually(lambda: has_played(heard, SOUND))


@pytest.fixture(scope="module")
def fixed_card(tmp_path_factory):
    if not (shutil.which("gcc") and Path("/usr/include/alsa").exists()):
        skip_outside_ci("needs gcc and ALSA's headers")
    library, source = tmp_path_factory.mktemp("alsa") / "fixed.so", Path(__file__).with_name("fixed_card.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source, "-lasound"], check=True)
    return library


def plug_in_fixed(folder, library, heard, rate_hz=48_000, channels=2):
    with (folder / "alsa.conf").open("a") as config:
        config.write(
            f'pcm_type.fixed.lib "{library}"\n'
            f'pcm.usb {{ type fixed; file "{heard}"; rate {rate_hz}; channels {channels} }}\n'
        )
    (folder / "pcmusbp").touch()


@pytest.mark.parametrize(("rate_hz", "channels"), [(48_000, 1), (44_100, 2), (16_000, 1), (48_000, 6)])
def test_a_speaker_of_any_rate_and_channels_plays_at_the_right_pitch(
    speaker, tmp_path, fixed_card, rate_hz, channels
):
    plug_in_fixed(tmp_path, fixed_card, heard := tmp_path / "heard", rate_hz, channels)
    eventually(lambda: speaker.output == "usb")
    speaker.play(lambda: (9000 * np.sin(2 * np.pi * 440 * np.arange(48_000) / 48_000)).astype(np.int16))

    def finished_tone():
        samples = np.fromfile(heard, np.int16)[::channels]
        return samples.any() and not samples[-200:].any() and [np.trim_zeros(samples)]

    (tone,) = eventually(finished_tone)
    assert len(tone) / rate_hz == pytest.approx(1, abs=0.01)
    assert np.abs(np.fft.rfft(tone, rate_hz)).argmax() == 440


def test_a_speaker_that_opens_and_cannot_play_gives_way_to_the_tv(speaker, tmp_path, fixed_card):
    plug_in_fixed(tmp_path, fixed_card, "/dev/full")
    heard = plug_in_speaker(tmp_path, "telly")
    eventually(lambda: speaker.output == "telly")
    speaker.play(lambda: SOUND)
    eventually(lambda: has_played(heard, SOUND))


def test_a_speaker_that_udev_grants_late_still_takes_over(speaker, tmp_path, monkeypatch):
    withheld = {tmp_path / "pcmusbp"}
    monkeypatch.setattr(os, "access", lambda path, _: path not in withheld)
    (tmp_path / "pcmusbp").touch()
    plug_in_speaker(tmp_path, "telly")
    eventually(lambda: speaker.output == "telly")
    plug_in_speaker(tmp_path, "usb")
    withheld.clear()
    eventually(lambda: speaker.output == "usb")


CONTROLS = """\
Simple mixer control 'PCM',0
  Capabilities: pvolume pvolume-joined pswitch pswitch-joined
  Playback channels: Mono
Simple mixer control 'Mic',0
  Capabilities: pvolume cvolume pswitch cswitch
Simple mixer control 'Headset',0
  Capabilities: cvolume cswitch
Simple mixer control 'Auto Gain Control',0
  Capabilities: pswitch pswitch-joined
Simple mixer control 'Audio Output Volume Control',1
  Capabilities: pvolume pswitch"""


def test_a_cards_volumes_are_turned_up_whatever_their_names_but_not_its_microphone(tmp_path, monkeypatch):
    install_script(monkeypatch, tmp_path, "amixer", 'echo "$*" >> calls; cat controls')
    write_files(tmp_path, {"controls": CONTROLS})
    turn_up_mixer("hdmi_tv")
    turn_up_mixer("UACDemoV1.0: USB Audio (plughw:2,0)")
    assert (tmp_path / "calls").read_text().splitlines() == [
        "--card 2 scontents",
        "--card 2 sset 'PCM',0 playback 100% unmute",
        "--card 2 sset 'Audio Output Volume Control',1 playback 100% unmute",
    ]
