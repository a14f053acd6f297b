"""One visit of the real coach to a simulated patient, and what can be said of it afterwards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_coach.app.loop import sound_of
from edge_coach.body import Frame
from edge_coach.coaching.events import Event, RepetitionMade
from edge_coach.coaching.scenes import Step
from edge_coach.coaching.signals import Light
from edge_coach.coaching.visit import Visit
from edge_coach.plan.model import Plan
from edge_coach.screens.painter import Painter
from edge_coach.speech.phrases import load_phrasebook
from simulated.course.cameras import RATE_HZ
from simulated.course.patient import Patient


@dataclass(frozen=True)
class Moment:
    time_s: float
    frame: Frame | None
    step: Step


def as_if_saved(events: Sequence[Event], time_s: float) -> list[RepetitionMade]:
    return [event for event in events if isinstance(event, RepetitionMade)]


def attend(visit: Visit, patient: Patient, camera, save: Callable = as_if_saved) -> Iterator[Moment]:
    """Runs a visit until the coach sleeps. `save` stores a moment's events, and gives what is now on disk."""
    step, saved, frames = None, (), 0
    while step is None or step.light is not Light.ASLEEP:
        time_s = frames / camera.rate_hz
        stance, presses = patient.act()
        filming = step is not None and step.camera_wanted
        frame, pose = camera.see(patient.body, stance, time_s) if filming else (None, None)
        step = visit.step(time_s, frame, pose, presses, saved=saved)
        saved = save(step.events, time_s)
        patient.perceive(step, time_s)
        frames += 1
        yield Moment(time_s, frame, step)


def filmed(path: Path, plan: Plan, moments: Iterator[Moment]) -> Iterator[Moment]:
    """Passes a visit on, and writes its screen and sound to a movie."""
    from edge_coach.devices.movie import Movie

    painter = Painter(load_phrasebook(plan.language, plan.pace), plan.visual_side)
    with Movie(path, rate_hz=RATE_HZ) as movie:
        for moment in moments:
            movie.show(Frame(painter.draw(moment.step.scene, moment.frame), moment.time_s))
            if moment.step.hush:
                movie.hush()
            if sound := sound_of(moment.step, plan):
                movie.play(sound)
            yield moment
