"""Joins the template, styles and scripts into one file that needs nothing else."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment

from edge_coach.clinic.contents import Contents
from edge_coach.clinic.parts import packed
from edge_coach.clinic.report.linker import link
from edge_coach.clinic.report.product import describe_product

HERE = Path(__file__).parent
ENTRY = HERE / "scripts/start.js"


def render_page(contents: Contents | None = None) -> Iterator[bytes]:
    """Yields the clinic's page in pieces or, given `contents`, a report that opens with no passphrase."""
    script = "\n".join(['"use strict";', _joined([HERE / "vendor/chart.umd.min.js"]), link(ENTRY)])
    style = _joined(sorted(HERE.glob("styles/*.css")))
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}  # the form keeps the plan's own order
    pieces = environment.from_string(_joined([HERE / "page.html"])).generate(
        results=contents and b64encode(packed(contents.outline_json())).decode(),
        parts=(b64encode(part.read()).decode() for _, part in (contents.parts() if contents else ())),
        product=describe_product(with_words=contents is None),
        script=script,
        style=style,
        script_hash=_policy_hash(script),
        style_hash=_policy_hash(style),
    )
    return (piece.encode() for piece in pieces)


def _joined(files: list[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _policy_hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
