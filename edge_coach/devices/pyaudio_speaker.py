"""The appliance's speaker, through PyAudio."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import numpy as np
import pyaudio

from edge_coach.coaching.signals import Notice
from edge_coach.devices.protocols import RETRY_S, Sound, Utterance
from edge_coach.devices.quiet import silence_sound_libraries
from edge_coach.devices.worker import Worker
from edge_coach.speech.sounds import SAMPLE_RATE_HZ

log = logging.getLogger(__name__)

CHUNK_S = 0.04
CHUNK = round(CHUNK_S * SAMPLE_RATE_HZ)
SILENCE = np.zeros(CHUNK, np.int16)


class PyAudioSpeaker:
    """Plays sounds on one stream that stays open, because a TV swallows the start of a sound after a gap.

    It takes the first output whose name holds one of `names`, and chooses again when the cards change.
    """

    def __init__(self, names: Sequence[str], cards: Path = Path("/dev/snd")) -> None:
        self.fault: Notice | None = None
        self.output: str | None = None
        self._names = names
        self._cards = cards
        self._unplayed = SILENCE[:0]
        self._requests: SimpleQueue[Utterance] = SimpleQueue()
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
            audio = pyaudio.PyAudio()  # it lists the devices only as it starts
            try:
                self._stream(audio)
            except OSError as error:
                log.debug("No speaker: %s", error)
                self.fault = Notice.SPEAKER_MISSING
                self.output = None
                self._worker.sleep(RETRY_S)
                # what was said meanwhile is stale
                self._unplayed = SILENCE
                self._requests = SimpleQueue()
            finally:
                audio.terminate()

    def _stream(self, audio: pyaudio.PyAudio) -> None:
        cards = self._list_cards()
        index, name = self._choose(audio)
        stream = audio.open(
            SAMPLE_RATE_HZ,
            2,
            pyaudio.paInt16,
            output=True,
            output_device_index=index,
            frames_per_buffer=CHUNK,
        )
        self.fault = None
        self.output = name
        while self._worker.running and self._list_cards() == cards:
            stream.write(self._next_chunk().repeat(2).tobytes())

    def _choose(self, audio: pyaudio.PyAudio) -> tuple[int, str]:
        devices = [audio.get_device_info_by_index(index) for index in range(audio.get_device_count())]
        for name in self._names:
            for device in devices:
                if device["maxOutputChannels"] and name in device["name"]:
                    return device["index"], device["name"]
        raise OSError(f"no output is called {' or '.join(self._names)}")

    def _list_cards(self) -> set[Path]:
        return set(self._cards.glob("pcm*p"))

    def _next_chunk(self) -> Sound:
        # Under a chunk, so a real card never runs dry; over zero, so one that never blocks cannot spin.
        wait_s = 0 if len(self._unplayed) else CHUNK_S / 2
        with suppress(Empty):
            self._unplayed = self._requests.get(timeout=wait_s)()
        chunk = self._unplayed[:CHUNK]
        self._unplayed = self._unplayed[CHUNK:]
        return chunk if len(chunk) else SILENCE
