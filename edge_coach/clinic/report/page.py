"""Joins the template, styles and scripts into one file that needs nothing else."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from jinja2 import Environment

from edge_coach.clinic.contents import Contents
from edge_coach.clinic.parts import packed
from edge_coach.clinic.report.linker import link
from edge_coach.clinic.report.product import describe_product

HERE = Path(__file__).parent
ENTRY = HERE / "scripts/start.js"


def render_page(blocks: Iterable[tuple[str, bytes]] | None = None) -> Iterator[bytes]:
    """Yields the page in pieces, with a line for each block of data. The clinic's page has none."""
    script = "\n".join(['"use strict";', _joined([HERE / "vendor/chart.umd.min.js"]), link(ENTRY)])
    style = _joined(sorted(HERE.glob("styles/*.css")))
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}  # the form keeps the plan's own order
    pieces = environment.from_string(_joined([HERE / "page.html"])).generate(
        blocks=((name, b64encode(content).decode()) for name, content in blocks or ()),
        product=describe_product(with_words=blocks is None),
        script=script,
        style=style,
        script_hash=_policy_hash(script),
        style_hash=_policy_hash(style),
    )
    return (piece.encode() for piece in pieces)


def render_plain_report(contents: Contents) -> Iterator[bytes]:
    """Yields a report that opens with no passphrase."""
    parts = ((f"part-{number}", part.read()) for number, (_, part) in enumerate(contents.parts()))
    return render_page(chain([("results", packed(contents.outline_json()))], parts))


def _joined(files: list[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _policy_hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
