"""The paper's Table 5: each classifier's leave-one-out accuracy and .632+ bootstrap error.

Whole people are left out and resampled, so nobody is ever on both sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.analysis.workers import map_on_cores
from edge_coach.balance.research.cohort import Cohort, Variant
from edge_coach.balance.research.forest import Labels, grow_forest
from edge_coach.body import Floats

IN_SAMPLE = 0.632  # the share of people that a resample holds
Z_95 = 1.96


@dataclass(frozen=True)
class VariantScore:
    variant: Variant
    accuracy: float  # leaving one person out
    accuracy_interval: tuple[float, float]  # Wilson's 95%, counting people and not trials
    error_632_plus: float
    confusion: list[list[int]]  # true groups down, answers across


@dataclass(frozen=True)
class Evaluation:
    subjects: int
    cases: int
    groups: tuple[str, ...]
    centre: str
    chance: float  # the accuracy of always naming the largest group
    scores: list[VariantScore]


@dataclass(frozen=True)
class Effort:
    trees: int = 200
    resamples: int = 50
    jobs: int | None = None  # processes; by default one a core
    seed: int = 0


def all_variants(cohort: Cohort) -> list[Variant]:
    """Every variant that the cohort allows. Short trials have neither fixed change points nor U."""
    whole = all(trial.spans_protocol for case in cohort.cases for trial in case.values())
    protocols = dict.fromkeys([*((each,) for each in cohort.protocols), cohort.protocols])
    kinds = [(True, False), (True, True), (False, False), (False, True)] if whole else [(False, False)]
    return [Variant(chosen, *kind) for kind, chosen in product(kinds, protocols)]


def evaluate(
    cohort: Cohort,
    variants: Sequence[Variant] | None = None,
    effort: Effort | None = None,
    progress: Progress = no_progress,
    *,
    shuffle: bool = False,
) -> Evaluation:
    """Scores each variant on the cohort.

    With `shuffle`, each forest gets its own shuffling of the groups, as a single one may be lucky.
    """
    variants, effort = variants or all_variants(cohort), effort or Effort()
    samples = _training_samples(cohort.subjects, effort)
    truths = np.tile(cohort.labels, (len(samples), 1))
    if shuffle:
        truths = np.random.default_rng(effort.seed).permuted(truths, axis=1)
    forests = [
        (features, truths[number], sample, effort.seed + number)
        for features in map(cohort.features, variants)
        for number, sample in enumerate(samples)
    ]
    answers = map_on_cores(
        partial(_answers, trees=effort.trees),
        forests,
        effort.jobs,
        progress=lambda done: progress("Growing forests", done, len(forests)),
    )
    by_variant = zip(variants, np.split(np.array(answers), len(variants)), strict=True)
    scores = [_score(cohort, variant, samples, truths, own) for variant, own in by_variant]
    chance = float(np.bincount(cohort.labels).max() / len(cohort.labels))
    return Evaluation(
        len(set(cohort.subjects)), len(cohort.cases), cohort.groups, cohort.centre, chance, scores
    )


def _training_samples(subjects: Labels, effort: Effort) -> list[Labels]:
    """The training sets: everyone, everyone but each person in turn, and the bootstrap resamples.

    Each resample leaves someone out.
    """
    rng, people, cases = np.random.default_rng(effort.seed), subjects.max() + 1, np.arange(len(subjects))
    resamples: list[Labels] = []
    while len(resamples) < effort.resamples:
        if not (counts := np.bincount(rng.integers(people, size=people), minlength=people)).all():
            resamples.append(np.repeat(cases, counts[subjects]))
    return [cases, *(cases[subjects != person] for person in range(people)), *resamples]


def _answers(task: tuple[Floats, Labels, Labels, int], trees: int) -> Labels:
    """Grows a forest on a sample of the cases, and classifies them all."""
    features, labels, sample, seed = task
    forest = grow_forest(features[sample], labels[sample], trees, seed)
    answers = forest.shares(features, labels.max() + 1).argmax(axis=1)
    return np.asarray(answers, np.int16)  # a large cohort has millions


def _score(
    cohort: Cohort, variant: Variant, samples: list[Labels], truths: Labels, answers: Labels
) -> VariantScore:
    """Scores one variant from `truths` and `answers`, which are samples x cases."""
    people, cases, wrong = len(set(cohort.subjects)), np.arange(len(cohort.cases)), answers != truths
    left_out = 1 + cohort.subjects, cases
    unseen = np.array([~np.isin(cases, sample) for sample in samples[1 + people :]])
    misses, tries = (wrong[1 + people :] & unseen).sum(axis=0), unseen.sum(axis=0)
    error = error_632_plus(
        apparent=float(wrong[0].mean()),
        out_of_sample=float(np.mean(misses[tries > 0] / tries[tries > 0])),
        no_information=float(np.mean(truths[0, :, None] != answers[0])),
    )
    confusion = np.zeros((len(cohort.groups),) * 2, int)
    np.add.at(confusion, (truths[left_out], answers[left_out]), 1)
    accuracy = float(np.mean(~wrong[left_out]))
    return VariantScore(variant, accuracy, _wilson(accuracy, people), error, confusion.tolist())


def error_632_plus(apparent: float, out_of_sample: float, no_information: float) -> float:
    """The .632+ estimate of Efron and Tibshirani (1997).

    The more a rule overfits, the less its apparent error counts.
    """
    capped = min(out_of_sample, no_information)
    overfit = (capped - apparent) / (no_information - apparent) if capped > apparent else 0.0
    left = 1 - IN_SAMPLE
    plain = left * apparent + IN_SAMPLE * out_of_sample
    return plain + (capped - apparent) * left * IN_SAMPLE * overfit / (1 - left * overfit)


def _wilson(share: float, count: int) -> tuple[float, float]:
    pad = Z_95**2 / count
    middle, reach = share + pad / 2, np.sqrt(pad * share * (1 - share) + pad**2 / 4)
    return max(float((middle - reach) / (1 + pad)), 0), min(float((middle + reach) / (1 + pad)), 1)
