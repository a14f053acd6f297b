"""`edge-coach face cluster`."""

import json
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from edge_coach.cli.clinic import ask_passphrase
from edge_coach.cli.options import AsJson
from edge_coach.errors import CoachError

PAGE = "cohort.html"
TABLE = "clusters.csv"
FITTED = "fitted.json"
PLACED = "placed.csv"

Files = Annotated[
    list[Path],
    Argument(help="Exports or JSON from `face analyze`, their folders, or tables of curves.", readable=False),
]
Indicators = Annotated[
    list[str] | None,
    Option(
        metavar="NAME", help="Like smiling.symmetry (the default), smiling, speed or all. Repeat for more."
    ),
]


def cluster(
    files: Files,
    out: Annotated[Path | None, Option(metavar="DIR", help=f"For {PAGE}, {TABLE} and {FITTED}.")] = None,
    indicator: Indicators = None,
    clusters: Annotated[int | None, Option(min=2, max=8, help="By default 4.")] = None,
    grades: Annotated[Path | None, Option(metavar="FILE", help="A table of id and grade.")] = None,
    latest: Annotated[bool, Option("--latest", help="Of exports, each patient's last check-up.")] = False,
    place_in: Annotated[Path | None, Option(metavar="FILE", help=f"Place them in this {FITTED}.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    as_json: AsJson = False,
) -> None:
    """Group a cohort's curves in seven ways, or place new ones among them. A cluster is not a grade."""
    from edge_coach.analysis.face.cohort import cohort, sheets, sources, wording
    from edge_coach.analysis.face.cohort.model import load_model
    from edge_coach.analysis.face.cohort.study import PAPERS_CLUSTERS, study
    from edge_coach.atomic import decrypted_folder

    if place_in and (indicator or clusters):
        raise CoachError(place_in, "it has its own indicators and clusters", "Leave out those options")
    written = {(out / name).resolve() for name in (TABLE, PLACED)} if out else set()
    if lost := [path for path in [*files, grades] if path and path.resolve() in written]:
        raise CoachError(lost[0], "the results would replace it", "Rename it, or give --out another folder")
    model = load_model(place_in) if place_in else None
    wanted = [each.name for each in model.indicators] if model else indicator or []
    with decrypted_folder(out) if out else nullcontext() as draft:
        entries = sources.read_entries(files, cohort.sole_indicator(wanted), cache(ask_passphrase))
        if grades:
            entries, unmatched = sheets.with_grades(entries, grades)
            if unmatched:
                echo(f"Graded, but not among the measurements: {', '.join(unmatched)}", err=True)
        entries = sources.latest_of_each(entries) if latest else entries
        if model:
            document = wording.placement_document(model.place(cohort.comparable(entries, model.indicators)))
            lines = wording.placement_lines(document)
        else:
            found = study(entries, wanted, clusters or PAPERS_CLUSTERS, seed)
            document = wording.study_document(found)
            lines = wording.study_lines(document)
            if draft:
                from edge_coach.analysis.face.cohort.page import render_page

                (draft / PAGE).write_text(render_page(found, document), encoding="utf-8")
                (draft / FITTED).write_text(found.model.model_dump_json(), encoding="utf-8")
        if draft:
            wording.write_table(document, draft / (PLACED if model else TABLE))
    echo(json.dumps(document) if as_json else "\n".join(lines))
    if out:
        echo(f"Wrote {out / (PLACED if model else PAGE)}, not encrypted", err=True)
