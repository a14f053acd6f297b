"""Leaves one subject out, or one exercise, and scores each classifier on what was left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edge_coach.analysis.training.fitting import TrackProgress, TrainingOptions, train
from edge_coach.analysis.training.measures import Fold, describe_labels, score
from edge_coach.analysis.training.samples import LabelledSample, grouped
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier


def evaluate(
    samples: Sequence[LabelledSample], options: TrainingOptions | None, track: TrackProgress
) -> dict[str, Any]:
    """Cross-validates each classifier. With a `options`, the network is trained afresh for every fold."""
    by_exercise = None
    if options and Classifier.NETWORK in samples[0].predicted:
        samples = _leave_one_subject_out(samples, options, track)
        by_exercise = _leave_one_exercise_out(samples, options, track)
    exercises = grouped(samples, lambda sample: sample.exercise)
    return {
        "version": 1,
        "exercises": {name: _by_subject(group) for name, group in sorted(exercises.items())},
        "all": _by_subject(samples),
        "leave_one_exercise_out": by_exercise,
    }


def _by_subject(samples: Sequence[LabelledSample]) -> dict[str, Any]:
    subjects = grouped(samples, lambda sample: sample.subject).values()
    return {
        "recordings": len(samples),
        "subjects": len(subjects),
        **describe_labels(np.concatenate([sample.truth for sample in samples])),
        "leave_one_subject_out": {
            str(classifier): score([_fold(group, classifier) for group in subjects])
            for classifier in samples[0].predicted
        },
    }


def _fold(samples: Sequence[LabelledSample], classifier: Classifier) -> Fold:
    predicted = np.concatenate([sample.predicted[classifier] for sample in samples])
    return Fold(np.concatenate([sample.truth for sample in samples]), predicted)


def _leave_one_subject_out(
    samples: Sequence[LabelledSample], options: TrainingOptions, track: TrackProgress
) -> list[LabelledSample]:
    if len({sample.subject for sample in samples}) < 2:
        cause = "leaving out the only subject leaves nobody to train the network on"
        raise CoachError(samples[0].subject, cause, "Add subjects, or use --shipped or --weights")
    answered = []
    folds = grouped(samples, lambda sample: (sample.subject, sample.exercise, sample.view))
    for (subject, exercise, view), tested in track(list(folds.items()), "Leaving out each subject"):
        others = [sample for sample in samples if sample.subject != subject and sample.view is view]
        alike = [sample for sample in others if sample.exercise == exercise]
        answered += _with_predictions(tested, alike or others, options, track)
    return answered


def _leave_one_exercise_out(
    samples: Sequence[LabelledSample], options: TrainingOptions, track: TrackProgress
) -> dict[str, Any] | None:
    """Scores the network on each exercise, trained on the others of its view. None if no two share one."""
    answered = []
    folds = grouped(samples, lambda sample: (sample.exercise, sample.view))
    for (exercise, view), tested in track(list(folds.items()), "Leaving out each exercise"):
        if others := [sample for sample in samples if sample.exercise != exercise and sample.view is view]:
            answered += _with_predictions(tested, others, options, track)
    exercises = grouped(answered, lambda sample: sample.exercise)
    if not exercises:
        return None
    return {
        "exercises": sorted(exercises),
        "network": score([_fold(group, Classifier.NETWORK) for group in exercises.values()]),
    }


def _with_predictions(
    tested: list[LabelledSample],
    training: list[LabelledSample],
    options: TrainingOptions,
    track: TrackProgress,
) -> list[LabelledSample]:
    trained = train(training, options, track) if training else None

    def answers(sample: LabelledSample) -> Floats:
        return trained.cascade.predict(sample.inputs) if trained else np.full(sample.truth.shape, np.nan)

    return [
        replace(sample, predicted={**sample.predicted, Classifier.NETWORK: answers(sample)})
        for sample in tested
    ]
