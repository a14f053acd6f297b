"""The page's modules: how they are linked, and their own tests under Node."""

import re
from graphlib import CycleError
from pathlib import Path

import pytest

from edge_coach.clinic.report.linker import LinkError, link


def test_the_known_answers_hold(node):
    output = node("--test", "--test-reporter=tap", *Path(__file__).parent.glob("node/*.test.mjs"))
    assert int(re.search(r"# pass (\d+)", output)[1]) > 10


def linked(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.js").write_text(source)
    return link(folder / "main.js")


def test_each_module_runs_once_in_its_own_scope_after_its_imports(node, tmp_path):
    script = linked(
        tmp_path,
        main='import { b } from "./b.js";\nimport {\n  a,\n} from "./a.js";\nconsole.log(a(),b,typeof own)',
        a='const own = 1;\nconsole.log("a");\nexport function a() { return own; }',
        b='import { a } from "./a.js";\nconst own = 2;\nexport const b = a() + own;',
    )
    assert node("-", text=script) == "a\n1 3 undefined\n"


@pytest.mark.parametrize(
    ("other", "error"),
    [
        ("const a = 1;", LinkError),
        ("export const a = 1;\nexport let b = 2;", LinkError),
        ('import { main } from "./main.js";\nexport const a = 1;', CycleError),
    ],
)
def test_what_cannot_be_linked_is_refused(tmp_path, other, error):
    with pytest.raises(error):
        linked(tmp_path, main='import { a } from "./other.js";\nexport const main = a;', other=other)
