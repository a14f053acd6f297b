"""The appliance's speaker, through PyAudio."""

import logging
import os
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np
import pyaudio

from edge_coach.coaching.signals import Notice
from edge_coach.devices.mixer import turn_up_mixer
from edge_coach.devices.protocols import RETRY_S, Sound, Utterance
from edge_coach.devices.quiet import silence_sound_libraries
from edge_coach.devices.worker import Worker
from edge_coach.speech.sounds import SAMPLE_RATE_HZ

log = logging.getLogger(__name__)

CHUNK_S = 0.04
CHUNK = round(CHUNK_S * SAMPLE_RATE_HZ)
SILENCE = np.zeros(CHUNK, np.int16)
PROVEN_CHUNKS = 50  # an output that fails after this many is tried again before the next


class Output(NamedTuple):
    number: int
    name: str
    channels: int
    usual_rate_hz: int


class PyAudioSpeaker:
    """Plays sounds on one stream that stays open, because a TV swallows the start of a sound after a gap.

    It takes the first output that works, among those whose name holds one of `names`. It chooses again when
    the cards change.
    """

    def __init__(self, names: Sequence[str], cards: Path = Path("/dev/snd")) -> None:
        self.fault: Notice | None = None
        self.output: str | None = None
        self._names = names
        self._cards = cards
        self._unplayed = SILENCE[:0]
        self._requests: SimpleQueue[Utterance] = SimpleQueue()
        os.environ["PA_ALSA_PLUGHW"] = "1"  # so that ALSA converts to each card's own rate and format
        silence_sound_libraries()
        self._worker = Worker("speaker", self._work)
        self._worker.start()

    def play(self, utterance: Utterance) -> None:
        self._requests.put(utterance)

    def hush(self) -> None:
        self.play(lambda: SILENCE)

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.running:
            cards = self._list_cards()
            audio = pyaudio.PyAudio()  # it lists the devices only as it starts
            try:
                played = any(self._stream(audio, output, cards) for output in self._outputs(audio))
            finally:
                audio.terminate()
            if not played:
                self.fault = Notice.SPEAKER_MISSING
                self.output = None
                self._worker.sleep(RETRY_S)
                # what was said meanwhile is stale
                self._unplayed = SILENCE
                self._requests = SimpleQueue()

    def _outputs(self, audio: pyaudio.PyAudio) -> list[Output]:
        devices = [audio.get_device_info_by_index(index) for index in range(audio.get_device_count())]
        return [
            Output(device["index"], device["name"], min(2, channels), round(device["defaultSampleRate"]))
            for name in self._names
            for device in devices
            if (channels := device["maxOutputChannels"]) and name in device["name"]
        ]

    def _stream(self, audio: pyaudio.PyAudio, output: Output, cards: set[Path]) -> bool:
        """Plays on an output until the cards change or it fails. Returns False if it does not work."""
        chunks = 0
        try:
            rate_hz = _rate_hz(audio, output)
            stream = audio.open(
                rate_hz,
                output.channels,
                pyaudio.paInt16,
                output=True,
                output_device_index=output.number,
                frames_per_buffer=round(CHUNK_S * rate_hz),
            )
            with closing(stream):
                turn_up_mixer(output.name)
                while self._worker.running and self._list_cards() == cards:
                    stream.write(_resampled(self._next_chunk(), rate_hz).repeat(output.channels).tobytes())
                    chunks += 1
                    self.fault = None
                    self.output = output.name
        except OSError as error:
            log.debug("No sound from %s: %s", output.name, error)
            return chunks >= PROVEN_CHUNKS
        return True

    def _list_cards(self) -> set[Path]:
        """Lists the cards' nodes that may be opened. Each appears a moment before udev grants it."""
        nodes = (*self._cards.glob("pcm*p"), *self._cards.glob("control*"))
        return {node for node in nodes if os.access(node, os.W_OK)}

    def _next_chunk(self) -> Sound:
        # Under a chunk, so a real card never runs dry; over zero, so one that never blocks cannot spin.
        wait_s = 0 if len(self._unplayed) else CHUNK_S / 2
        with suppress(Empty):
            self._unplayed = self._requests.get(timeout=wait_s)()
        chunk = self._unplayed[:CHUNK]
        self._unplayed = self._unplayed[CHUNK:]
        return chunk if len(chunk) else SILENCE


def _rate_hz(audio: pyaudio.PyAudio, output: Output) -> int:
    """Returns the sounds' own rate if the output takes it. One that asound.conf defines may have no plug."""
    try:
        audio.is_format_supported(
            SAMPLE_RATE_HZ,
            output_device=output.number,
            output_channels=output.channels,
            output_format=pyaudio.paInt16,
        )
    except ValueError:
        return output.usual_rate_hz
    return SAMPLE_RATE_HZ


def _resampled(chunk: Sound, rate_hz: int) -> Sound:
    places = np.arange(0, len(chunk), SAMPLE_RATE_HZ / rate_hz)
    return np.asarray(np.interp(places, np.arange(len(chunk)), chunk), np.int16)
