"""Stand-ins for hardware, made of files, which the real back ends open."""

import os
import time

import cv2
import numpy as np

from edge_coach.devices.profile import TvSettings


def eventually(condition, limit_s=20):
    """Waits for another thread or process."""
    deadline_s = time.monotonic() + limit_s
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.005)
    return result


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{content}\n")


def make_framebuffer(folder, width=1280, height=720, bits=16, padding=0):
    stride = width * bits // 8 + padding
    write_files(folder, {"virtual_size": f"{width},{height}", "bits_per_pixel": bits, "stride": stride})
    (folder / "fb0").write_bytes(bytes(stride * height))
    return TvSettings(framebuffer=folder / "fb0", geometry=folder)


def screen_of(settings):
    """What a 16-bit framebuffer with no padding shows, as BGR."""
    width, height = map(int, (settings.geometry / "virtual_size").read_text().split(","))
    pixels = np.fromfile(settings.framebuffer, np.uint8).reshape(height, width, 2)
    return cv2.cvtColor(pixels, cv2.COLOR_BGR5652BGR)


def plug_in_speaker(folder, name="room"):
    """An ALSA output that writes to the file returned, if ALSA_CONFIG_PATH names `folder`/alsa.conf."""
    heard = folder / f"{name}.raw"
    with (folder / "alsa.conf").open("a") as config:
        # PortAudio aborts unless at least one output fails to open, as several do on any real system.
        config.write("pcm.!absent { type plug; slave.pcm nowhere }\n")
        config.write(f'pcm.{name} {{ type file; slave.pcm {{ type null }}; file "{heard}"; format raw }}\n')
    (folder / f"pcm{name}p").touch()
    return heard


def has_played(heard, sound):
    return heard.exists() and sound.repeat(2).tobytes() in heard.read_bytes()


def install_script(monkeypatch, folder, name, text):
    """Puts a shell script on the PATH, in place of a command that drives hardware. It runs in `folder`."""
    write_files(folder, {name: f'#!/bin/sh\ncd "$(dirname "$0")"\n{text}'})
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
