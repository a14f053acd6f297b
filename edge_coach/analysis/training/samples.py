"""Runs a labelled recording through the live coach's path, and keeps what training and scoring need."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from edge_coach.analysis import Method
from edge_coach.analysis.source import Source
from edge_coach.analysis.training.labelled import LabelledRecording
from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.paper.kinematics import Normalised, normalise
from edge_coach.assessment.paper.network import network_inputs
from edge_coach.assessment.results import Assessment
from edge_coach.assessment.setup import Setup
from edge_coach.body import Floats, Joint
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier, Pattern, View

Key = TypeVar("Key", bound=Hashable)
UNSEEN = Normalised(*np.full((2, len(Joint), 2), np.nan))


@dataclass(frozen=True)
class LabelledSample:
    """The labelled frames of one recording. Labels have a column for each `Pattern`."""

    subject: str
    exercise: str
    view: View
    truth: NDArray[np.bool_]
    joints: Normalised
    predicted: Mapping[Classifier, Floats]  # 1, 0, or NaN for not judged

    @cached_property
    def inputs(self) -> Floats:
        return network_inputs(self.joints, self.view)


def take_sample(labelled: LabelledRecording, methods: Sequence[Method]) -> LabelledSample:
    """Assesses a recording with each method. They differ only in classifier, so it is tracked once."""
    recording = labelled.recording
    setups = [method.setup(recording) for method in methods]
    assessors = [Assessor(setup) for setup in setups]
    times_s, joints, predicted = [], [], []
    for _, time_s, pose, _ in Source(recording, methods[0].model):
        assessments = [assessor.assess(time_s, pose) for assessor in assessors]
        times_s.append(time_s)
        joints.append(_joints(assessments[0], setups[0]))
        predicted.append([[each.labels[pattern] for pattern in Pattern] for each in assessments])
    truth = labelled.labels_at(np.array(times_s))
    kept = np.isfinite(truth).all(axis=1)
    if not kept.any():
        raise CoachError(recording.path, "no frame has a label", "Count time_s from the recording's start")
    answers = np.array(predicted, float)[kept]
    return LabelledSample(
        recording.subject or recording.path.stem,
        recording.exercise,
        setups[0].view,
        truth[kept] > 0,
        Normalised(*np.array(joints)[kept].swapaxes(0, 1)),
        {setup.classifier: answers[:, index] for index, setup in enumerate(setups)},
    )


def grouped(
    samples: Sequence[LabelledSample], key: Callable[[LabelledSample], Key]
) -> dict[Key, list[LabelledSample]]:
    groups = defaultdict(list)
    for sample in samples:
        groups[key(sample)].append(sample)
    return dict(groups)


def _joints(assessment: Assessment, setup: Setup) -> Normalised:
    if assessment.pose is None or assessment.rest is None:
        return UNSEEN
    return normalise(assessment.pose, assessment.rest, setup.side, setup.view)
