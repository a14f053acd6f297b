"""Reads the rate and units from the lines above a table's header, which also speak of other things."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from edge_coach.analysis.readers.headings import UNITS
from edge_coach.balance.research.plates.export import MAX_RATE_HZ, MIN_RATE_HZ

MAX_STATEMENT_CHARS = 500
MAX_LABELS = 100  # in a row
NUMBER = re.compile(r"(\d+(?:[.,]\d+)?)\W{0,3}(k?hz)?")
RATE_WORD = r"(rate|fr[eé]quen(cy|ce|z)|freq|\bfs|devices)"  # Vicon Nexus puts its rate under `Devices`
RATE_LABEL = re.compile(rf"{RATE_WORD}( in)?(?P<unit> k?hz)?$")
OF_THE_PLATE = re.compile(  # every word of the label, so that an unknown one is asked about
    rf"( |{RATE_WORD}|k?hz|sampl(e[sd]?|ing)|analog(ue)?|force|plates?|platform|board|fp|cop|grf|data|trial"
    r"|acquisition|record(ed|ing)|measurement|capture|export|output|abtast|mess|kistler|amti|bertec|wii"
    r"|balance|at|of|the|in)*"
)
OF_FRAMES = re.compile(r"^(capture |export )?frame ?rate")  # the plate's, only if nothing else has a rate
OF_OTHER_THINGS = re.compile(
    r"filter|cut|pass|natural|resonan|camera|video|marker|point|mocap|emg|imu\b|accel|heart|pulse|stimul|height"
)
UNITS_LABEL = re.compile(r"(.*?)\bunits?\b(.*)")
CUSTOMARY_UNITS = {
    "endheader": "m",
    "force plate corner": "mm",
    "force data": "mm",
}  # OpenSim, Qualisys, Cortex


class Preamble:
    def __init__(self, rows: Sequence[list[str]]) -> None:
        self._statements = [
            text[:MAX_STATEMENT_CHARS].casefold().replace("_", " ") for text in _statements(rows)
        ]

    def mentions(self, words: str) -> bool:
        return any(statement.lstrip("[").startswith(words) for statement in self._statements)

    @property
    def customary_unit(self) -> str | None:
        """The length unit of a format that never states it."""
        return next((unit for words, unit in CUSTOMARY_UNITS.items() if self.mentions(words)), None)

    def unit(self, among: Collection[str]) -> str | None:
        """The unit of one kind that is stated, unless several are."""
        found = {
            unit
            for statement in self._statements
            if (label := UNITS_LABEL.match(statement)) and not OF_OTHER_THINGS.search(label[1])
            for word in re.findall(r"[a-z]+", re.sub(r"\bin\W+(?=\w)", "", label[2]))
            for unit in among
            if re.fullmatch(UNITS[unit], word)
        }
        return found.pop() if len(found) == 1 else None

    @property
    def rates_hz(self) -> list[float]:
        """Each rate that may be the plate's."""
        stated = [rate for statement in self._statements for rate in _rates(statement)]
        own = {
            hz
            for label, clause, hz in stated
            if OF_THE_PLATE.fullmatch(clause) and not OF_OTHER_THINGS.search(label)
        }
        if stated and all(OF_FRAMES.match(clause) for _, clause, _ in stated):
            own = {hz for *_, hz in stated}
        return sorted(own)


def _statements(rows: Sequence[list[str]]) -> Iterator[str]:
    """Each line, and each label with the value under it."""
    filled = [cells for cells in rows if "".join(cells).strip()]
    yield from ("\t".join(cells).strip() for cells in filled)
    for labels, values in pairwise(filled):
        if not re.search(r"\d", "".join(labels)):
            pairs = zip(labels[:MAX_LABELS], values, strict=False)
            yield from (
                f"{label}\t{value}" for label, value in pairs if re.fullmatch(r"\s*[\w.,]+\s*", value)
            )


def _rates(statement: str) -> Iterator[tuple[str, str, float]]:
    """Each rate in a line, after all the words that lead up to it, and the last clause of those."""
    start = 0
    for number in NUMBER.finditer(statement):
        label = statement[start : number.start()]
        clauses = [" ".join(re.findall(r"[^\W\d]+", part)) for part in re.split(r"[,;|\t]", label)]
        clause = next(filter(None, reversed(clauses)), "")
        if (named := RATE_LABEL.search(clause)) or number[2]:
            start = number.end()
            scale = 1000 if "k" in (number[2] or (named and named["unit"]) or "") else 1
            # 10,000 is ten or ten thousand, by the writer's country.
            spellings = {number[1].replace(",", "."), re.sub(r",(?=\d{3}$)", "", number[1]).replace(",", ".")}
            rates_hz = (scale * float(spelling) for spelling in spellings)
            yield from ((label, clause, hz) for hz in rates_hz if MIN_RATE_HZ <= hz <= MAX_RATE_HZ)
