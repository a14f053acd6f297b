"""Scripts are seldom run, so their imports are checked here without running them."""

import ast
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
from benchmarks.inputs import HISTORY_SOURCES

ROOT = Path(__file__).parents[1]
PYTHON_FIRST_LINE = re.compile(rb"#!.*python")
# Matched as text, to reach the programs that a script holds in strings and runs in an image.
PRODUCT_IMPORT = re.compile(r"(?m)^ *(from edge_coach[\w.]* import (?:\([^)]*\)|.*))")
TESTS_IMPORT = re.compile(r"(?m)^ *(?:from|import) tests\b|\bsys\.path\b")


def is_python(path):
    with path.open("rb") as file:
        return path.suffix == ".py" or PYTHON_FIRST_LINE.match(file.readline(100))


SCRIPTS = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for folder in ("scripts", "firmware_configs")
    for path in sorted((ROOT / folder).rglob("*"))
    if "node_modules" not in path.parts and path.is_file() and is_python(path)
}


def test_no_script_imports_from_the_tests_or_changes_the_import_path():
    assert "scripts/boot-test" in SCRIPTS
    assert [name for name, text in SCRIPTS.items() if TESTS_IMPORT.search(text)] == []


@pytest.mark.parametrize("name", [name for name, text in SCRIPTS.items() if PRODUCT_IMPORT.search(text)])
def test_what_a_script_imports_from_the_coach_exists(name):
    for statement in PRODUCT_IMPORT.findall(SCRIPTS[name]):
        [node] = ast.parse(statement).body
        for imported in node.names:
            resolve_name(f"{node.module}.{imported.name}")  # raises if it is gone


def test_the_sources_that_the_benchmark_watches_exist():
    assert [source for source in HISTORY_SOURCES if not (ROOT / source).is_file()] == []
