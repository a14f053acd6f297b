"""Sets a sound card's own volume, through ALSA's `amixer`."""

import re
import subprocess
from contextlib import suppress

COMMAND_LIMIT_S = 5.0
CARD = re.compile(r"\((?:plug)?hw:(\d+),")  # as PortAudio ends a card's name
# A USB card may call its controls anything, so they are known by what they can do.
PLAYBACK_VOLUME = re.compile(r"(?m)^Simple mixer control ('.*',\d+)\n +Capabilities:.* pvolume")
# These feed an input into the speaker, which would make a speakerphone howl.
INPUT = re.compile(r"(?i)\b(mic|microphone|sidetone|line|aux|capture|input|loopback|monitor)\b")


def turn_up_mixer(output_name: str) -> None:
    """Unmutes an output's card at full volume. Many start nearly silent, and the plan sets the loudness."""
    if card := CARD.search(output_name):
        with suppress(OSError, subprocess.TimeoutExpired):  # it may still be loud enough
            for control in PLAYBACK_VOLUME.findall(_amixer(card[1], "scontents")):
                if not INPUT.search(control):
                    _amixer(card[1], "sset", control, "playback", "100%", "unmute")


def _amixer(card: str, *arguments: str) -> str:
    command = ["amixer", "--card", card, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=COMMAND_LIMIT_S)
    return done.stdout
