"""Joins ES modules into one script, since a page opened from a file cannot import others.

Each module keeps a scope of its own. Only `import { names } from "./path.js";` and exported declarations
are understood, and modules may not import each other in a circle.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
NAME = re.compile(r"\w+")


class LinkError(Exception):
    pass


@dataclass(frozen=True)
class Module:
    body: str
    imports: list[tuple[Path, list[str]]]
    exports: list[str]


def link(entry: Path) -> str:
    """The script that runs a module, after all that it imports."""
    modules: dict[Path, Module] = {}
    _load(entry.resolve(), modules)
    graph = {path: [source for source, _ in module.imports] for path, module in modules.items()}
    variables = {path: f"$module{n}" for n, path in enumerate(TopologicalSorter(graph).static_order())}
    lines = []
    for path, variable in variables.items():
        module = modules[path]
        lines.append(f"const {variable} = (() => {{")
        lines += [
            f"const {{ {', '.join(names)} }} = {variables[source]};" for source, names in module.imports
        ]
        lines += [module.body, f"return {{ {', '.join(module.exports)} }};", "})();"]
    return "\n".join(["{", *lines, "}"])


def _load(path: Path, modules: dict[Path, Module]) -> Module:
    """Adds a module to `modules`, with all that it imports."""
    if path not in modules:
        modules[path] = _parse(path)
        for source, names in modules[path].imports:
            if missing := set(names) - set(_load(source, modules).exports):
                raise LinkError(
                    f"{path.name} imports {', '.join(missing)}, which {source.name} does not export"
                )
    return modules[path]


def _parse(path: Path) -> Module:
    source = path.read_text(encoding="utf-8")
    body = EXPORT.sub(r"\1", IMPORT.sub("", source))
    if other := OTHER_FORM.search(body):
        raise LinkError(f"{path.name} has a form that cannot be linked: {other[0]}")
    imports = [
        ((path.parent / name).resolve(), NAME.findall(names)) for names, name in IMPORT.findall(source)
    ]
    return Module(body, imports, [name for _, name in EXPORT.findall(source)])
