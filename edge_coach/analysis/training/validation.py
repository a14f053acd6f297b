"""Leaves one subject out, or one exercise, and scores each classifier on what was left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from edge_coach.analysis.training.fitting import Recipe, Track, train
from edge_coach.analysis.training.measures import Fold, describe_labels, score
from edge_coach.analysis.training.samples import Sample, grouped
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier


def evaluate(samples: Sequence[Sample], recipe: Recipe | None, track: Track) -> dict[str, Any]:
    """With a `recipe`, the network is trained afresh for every fold. Otherwise its answers stand."""
    by_exercise = None
    if recipe and Classifier.NETWORK in samples[0].said:
        samples = _leave_one_subject_out(samples, recipe, track)
        by_exercise = _leave_one_exercise_out(samples, recipe, track)
    exercises = grouped(samples, lambda sample: sample.exercise)
    return {
        "version": 1,
        "exercises": {name: _by_subject(group) for name, group in sorted(exercises.items())},
        "all": _by_subject(samples),
        "leave_one_exercise_out": by_exercise,
    }


def _by_subject(samples: Sequence[Sample]) -> dict[str, Any]:
    subjects = grouped(samples, lambda sample: sample.subject).values()
    return {
        "recordings": len(samples),
        "subjects": len(subjects),
        **describe_labels(np.concatenate([sample.truth for sample in samples])),
        "leave_one_subject_out": {
            str(classifier): score([_fold(group, classifier) for group in subjects])
            for classifier in samples[0].said
        },
    }


def _fold(samples: Sequence[Sample], classifier: Classifier) -> Fold:
    said = np.concatenate([sample.said[classifier] for sample in samples])
    return Fold(np.concatenate([sample.truth for sample in samples]), said)


def _leave_one_subject_out(samples: Sequence[Sample], recipe: Recipe, track: Track) -> list[Sample]:
    if len({sample.subject for sample in samples}) < 2:
        cause = "leaving out the only subject leaves nobody to train the network on"
        raise CoachError(samples[0].subject, cause, "Add subjects, or use --shipped or --weights")
    answered = []
    folds = grouped(samples, lambda sample: (sample.subject, sample.exercise, sample.view))
    for (subject, exercise, view), tested in track(list(folds.items()), "Leaving out each subject"):
        others = [sample for sample in samples if sample.subject != subject and sample.view is view]
        alike = [sample for sample in others if sample.exercise == exercise]
        answered += _answered(tested, alike or others, recipe, track)
    return answered


def _leave_one_exercise_out(samples: Sequence[Sample], recipe: Recipe, track: Track) -> dict[str, Any] | None:
    """Only exercises filmed from the same view can stand in for each other. None if no two are."""
    answered = []
    folds = grouped(samples, lambda sample: (sample.exercise, sample.view))
    for (exercise, view), tested in track(list(folds.items()), "Leaving out each exercise"):
        if others := [sample for sample in samples if sample.exercise != exercise and sample.view is view]:
            answered += _answered(tested, others, recipe, track)
    exercises = grouped(answered, lambda sample: sample.exercise)
    if not exercises:
        return None
    return {
        "exercises": sorted(exercises),
        "network": score([_fold(group, Classifier.NETWORK) for group in exercises.values()]),
    }


def _answered(tested: list[Sample], teaching: list[Sample], recipe: Recipe, track: Track) -> list[Sample]:
    trained = train(teaching, recipe, track) if teaching else None

    def answers(sample: Sample) -> Floats:
        return trained.cascade.predict(sample.inputs) if trained else np.full(sample.truth.shape, np.nan)

    return [replace(sample, said={**sample.said, Classifier.NETWORK: answers(sample)}) for sample in tested]
