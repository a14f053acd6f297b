"""The manual names only pages, headings, files, commands, options and Python names that exist."""

import ast
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from environment import ROOT
from markdown_it import MarkdownIt
from typer.main import get_command

from edge_coach.cli import app

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("models/*.md")])
PACKAGES = [path.parent.name for path in ROOT.glob("edge_coach/*/__init__.py")]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """The anchors of a page's headings, as GitHub makes them."""
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def code(page):
    kinds = ("code_inline", "code_block", "fence")
    return "\n".join(token.content for token in tokens(page) if token.type in kinds)


def example_imports(page):
    for token in tokens(page):
        if token.type == "fence" and token.info == "python":
            for node in ast.walk(ast.parse(token.content)):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    yield ast.unparse(node)


def resolves(link, page):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    return target.exists() and (not address.fragment or address.fragment in anchors(target))


def is_understood(line, command):
    words = line.split()
    while words and hasattr(command, "commands") and words[0] != "--help":
        if (command := command.commands.get(words.pop(0))) is None:
            return False
    options = {name for parameter in command.params for name in parameter.opts}
    return set(re.findall(r"--[a-z-]+", line)) <= options | {"--help"}


@each_page
def test_links_and_pictures_resolve(page):
    links = filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)))
    assert [link for link in links if not resolves(link, page)] == []


@each_page
def test_scripts_and_tests_that_are_named_exist(page):
    paths = re.findall(r"(?<![\w/])(?:scripts|tests)/[\w./-]+", code(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_page
def test_commands_and_their_options_exist(page):
    lines, command = re.findall(r"^edge-coach ([^#>\n]+)", code(page), re.MULTILINE), get_command(app)
    assert [line for line in lines if not is_understood(line, command)] == []


@each_page
def test_paths_in_the_package_that_are_named_exist(page):
    paths = re.findall(rf"(?<![\w/.-])(?:edge_coach/)?((?:{'|'.join(PACKAGES)})/[\w./-]*)", code(page))
    paths += re.findall(r"(?<![\w/])edge_coach/([\w./-]+)", code(page))
    assert [path for path in paths if not (ROOT / "edge_coach" / path).exists()] == []


@each_page
def test_the_examples_imports_resolve(page):
    for statement in example_imports(page):
        try:
            exec(statement, {})
        except ModuleNotFoundError as error:
            if error.name != "moderngl":  # only the simulator's own environment has it
                raise


def test_the_readme_links_to_every_page_of_the_manual():
    linked = {token.attrs.get("href") for token in tokens(ROOT / "README.md")}
    assert {page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")} <= linked
