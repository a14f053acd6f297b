"""Leaves one subject out, or one exercise, and scores each classifier on what was left out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.analysis.training.fitting import TrainingOptions, train
from edge_coach.analysis.training.measures import Fold, describe_labels, score
from edge_coach.analysis.training.samples import LabelledSample, grouped
from edge_coach.analysis.workers import map_on_cores
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier


class _Split(NamedTuple):
    tested: list[LabelledSample]
    training: list[LabelledSample]


def evaluate(
    samples: Sequence[LabelledSample], options: TrainingOptions | None, progress: Progress
) -> dict[str, Any]:
    """Cross-validates each classifier. With `options`, the network is trained afresh for every fold."""
    by_exercise = None
    if options and Classifier.NETWORK in samples[0].predicted:
        samples = _leave_one_subject_out(samples, options, progress)
        by_exercise = _leave_one_exercise_out(samples, options, progress)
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
    samples: Sequence[LabelledSample], options: TrainingOptions, progress: Progress
) -> list[LabelledSample]:
    if len({sample.subject for sample in samples}) < 2:
        cause = "leaving out the only subject leaves nobody to train the network on"
        raise CoachError(samples[0].subject, cause, "Add subjects, or use --shipped or --weights")
    splits = []
    folds = grouped(samples, lambda sample: (sample.subject, sample.exercise, sample.view))
    for (subject, exercise, view), tested in folds.items():
        others = [sample for sample in samples if sample.subject != subject and sample.view is view]
        splits.append(_Split(tested, [sample for sample in others if sample.exercise == exercise] or others))
    return _with_predictions(splits, options, progress, "Leaving out each subject")


def _leave_one_exercise_out(
    samples: Sequence[LabelledSample], options: TrainingOptions, progress: Progress
) -> dict[str, Any] | None:
    """Scores the network on each exercise, trained on the others of its view. None if no two share one."""
    splits = []
    for (exercise, view), tested in grouped(samples, lambda sample: (sample.exercise, sample.view)).items():
        if others := [sample for sample in samples if sample.exercise != exercise and sample.view is view]:
            splits.append(_Split(tested, others))
    answered = _with_predictions(splits, options, progress, "Leaving out each exercise")
    exercises = grouped(answered, lambda sample: sample.exercise)
    if not exercises:
        return None
    return {
        "exercises": sorted(exercises),
        "network": score([_fold(group, Classifier.NETWORK) for group in exercises.values()]),
    }


def _with_predictions(
    splits: list[_Split], options: TrainingOptions, progress: Progress, name: str
) -> list[LabelledSample]:
    """Returns the tested samples, each with the answers of a network that was trained on its split."""
    work = partial(_predictions, options=options)
    predictions = map_on_cores(
        work,
        splits,
        options.jobs,
        work_here=partial(work, progress=progress),
        progress=lambda done: progress(name, done, len(splits)),
    )
    return [
        replace(sample, predicted={**sample.predicted, Classifier.NETWORK: answers})
        for split, of_split in zip(splits, predictions, strict=True)
        for sample, answers in zip(split.tested, of_split, strict=True)
    ]


def _predictions(split: _Split, options: TrainingOptions, progress: Progress = no_progress) -> list[Floats]:
    if split.training and (trained := train(split.training, options, progress)):
        return [trained.cascade.predict(sample.inputs) for sample in split.tested]
    return [np.full(sample.truth.shape, np.nan) for sample in split.tested]
