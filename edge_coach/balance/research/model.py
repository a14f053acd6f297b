"""A classifier that a clinic trained on its own cohort. None ships with the coach."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from edge_coach.analysis.own_files import refuse_unless_own
from edge_coach.analysis.readers.whole_file import read_at_most
from edge_coach.atomic import atomic_file
from edge_coach.balance.research.cohort import Cohort, Trial, Variant
from edge_coach.balance.research.forest import Forest, grow_forest
from edge_coach.balance.research.plates.export import Reading
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length

MAX_MODEL_BYTES = 200_000_000
TREES = 500
OWN_START = '{"format":"edge-coach balance model"'


class BalanceClassifier(BaseModel):
    format: Literal["edge-coach balance model"]
    version: Literal[1]
    variant: Variant
    centre: Centre
    groups: Annotated[tuple[str, ...], Field(min_length=2, max_length=5_000)]
    subjects: int  # that it was trained on
    forest: Forest

    @model_validator(mode="after")
    def _forest_fits(self) -> Self:
        if max(self.forest.features) >= self.variant.width or max(self.forest.votes) >= len(self.groups):
            raise ValueError("its forest is of other features or groups")
        return self

    def classify(
        self,
        files: Sequence[Path | str],
        units: Length | None = None,
        rate_hz: float | None = None,
        **options: Any,
    ) -> dict[str, float]:
        """Each group's share of the votes, the largest first, from one file for each protocol in order."""
        protocols = self.variant.protocols
        if len(files) != len(protocols):
            remedy = f"Give one recording for each, in this order: {', '.join(protocols)}"
            raise CoachError("The model", f"it takes {len(protocols)} protocol(s), not {len(files)}", remedy)
        reading = replace(Reading(units, rate_hz, **options), centre=self.centre)
        trials = (Trial.read(Path(file), reading) for file in files)
        features = self.variant.features(dict(zip(protocols, trials, strict=True)))
        shares = self.forest.shares(features[None], len(self.groups))[0].tolist()
        return dict(sorted(zip(self.groups, shares, strict=True), key=lambda each: -each[1]))

    def save(self, path: Path | str) -> None:
        refuse_unless_own(Path(path), OWN_START)
        if len(content := self.model_dump_json().encode()) > MAX_MODEL_BYTES:
            raise CoachError(path, f"it would be over {MAX_MODEL_BYTES // 10**6} MB", "Grow fewer --trees")
        with atomic_file(Path(path)) as draft:
            draft.write_bytes(content)


def train(
    cohort: Cohort, variant: Variant | None = None, trees: int = TREES, seed: int = 0
) -> BalanceClassifier:
    variant = variant or Variant(cohort.protocols)
    return BalanceClassifier(
        format="edge-coach balance model",
        version=1,
        variant=variant,
        centre=cohort.centre,
        groups=cohort.groups,
        subjects=len(set(cohort.subjects)),
        forest=grow_forest(cohort.features(variant), cohort.labels, trees, seed),
    )


def load_model(path: Path | str) -> BalanceClassifier:
    remedy = "Make one with `edge-coach balance train`"
    try:
        return BalanceClassifier.model_validate_json(read_at_most(Path(path), MAX_MODEL_BYTES, remedy))
    except ValidationError as error:
        raise CoachError(path, "it is not a whole balance model of this version", remedy) from error
