"""Joins the template, styles and scripts into one file that needs nothing else."""

import gzip
import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path

from jinja2 import Environment

from edge_coach.clinic.report.linker import link
from edge_coach.clinic.report.product import describe_product

HERE = Path(__file__).parent
COMPRESSION_LEVEL = 2
SLICE_CHARACTERS = 100_000  # the template makes three copies of whatever it is given
ENTRY = HERE / "scripts/start.js"


def render_page(blocks: Mapping[str, str] | None = None) -> Iterator[bytes]:
    """Yields the page in pieces, with a line for each Base64 block. The clinic's page has none."""
    script = "\n".join(['"use strict";', _joined([HERE / "vendor/chart.umd.min.js"]), link(ENTRY)])
    style = _joined(sorted(HERE.glob("styles/*.css")))
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}  # the form keeps the plan's own order
    pieces = environment.from_string(_joined([HERE / "page.html"])).generate(
        blocks={name: _slices(text) for name, text in (blocks or {}).items()},
        product=describe_product(with_words=not blocks),
        script=script,
        style=style,
        script_hash=_policy_hash(script),
        style_hash=_policy_hash(style),
    )
    return (piece.encode() for piece in pieces)


def render_plain_report(results_json: Iterable[bytes], traces_json: Iterable[bytes]) -> Iterator[bytes]:
    """Yields a report that opens with no passphrase."""
    parts = {"results": results_json, "traces": traces_json}
    return render_page({name: b64encode(packed(part)).decode() for name, part in parts.items()})


def packed(pieces: Iterable[bytes]) -> bytes:
    """Compresses with gzip, which a browser has built in."""
    whole = BytesIO()
    with gzip.open(whole, "wb", COMPRESSION_LEVEL) as file:
        file.writelines(pieces)
    return whole.getvalue()


def _slices(text: str) -> Iterator[str]:
    return (text[start : start + SLICE_CHARACTERS] for start in range(0, len(text), SLICE_CHARACTERS))


def _joined(files: list[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _policy_hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()
