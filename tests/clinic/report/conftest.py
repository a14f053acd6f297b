import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from simulated.browser import card, chromium

from edge_coach.clinic.pages import write_clinic_page, write_report
from edge_coach.clinic.report.page import render_page
from edge_coach.clinic.report.product import describe_product
from tests.conftest import skip_outside_ci

expect.set_options(timeout=30_000)  # deriving a key is slow on a busy machine


NODE_FILES = Path(__file__).parent / "node"


@pytest.fixture(scope="package")
def node(tmp_path_factory):
    """Runs Node with the page's product description loaded, and gives what it printed."""
    if not shutil.which("node"):
        skip_outside_ci("needs Node.js on the PATH")
    product = tmp_path_factory.mktemp("node") / "product.json"
    product.write_text(json.dumps(describe_product(with_words=False)))
    settings = os.environ | {"EDGE_COACH_PRODUCT": str(product), "TZ": "Pacific/Honolulu"}

    def run(*arguments, text=""):
        line = ["node", "--import", (NODE_FILES / "product.mjs").as_uri(), *arguments]
        done = subprocess.run(
            line, input=text, env=settings, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def call(node):
    """Calls a function of `node/call.mjs`."""
    return lambda name, argument: json.loads(node(NODE_FILES / "call.mjs", name, text=json.dumps(argument)))


@pytest.fixture(scope="module")  # no longer, or another folder's tests could not start their own Playwright
def browser():
    if not shutil.which("chromium"):
        skip_outside_ci("needs chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page far from the patient's time zone. A script error, breach of policy or request fails the test."""
    problems = []
    with browser.new_context(
        timezone_id="Pacific/Honolulu", permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: is_own_file(request) or problems.append(request.url))
        yield page
    assert problems == []


def is_own_file(request):
    return request.is_navigation_request() and request.url.startswith("file://")


@pytest.fixture
def open_report(page, tmp_path):
    def open_(folder):
        write_report(folder, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        card(page, "Dose").wait_for()
        return page

    return open_


@pytest.fixture
def show(page, tmp_path):
    def show_(diary, day):
        contents, path = diary.exported(day), tmp_path / "report.html"
        path.write_bytes(b"".join(render_page(contents)))
        page.goto(path.as_uri())
        card(page, "Dose").wait_for()
        return page

    return show_


@pytest.fixture
def clinic_page(page, tmp_path):
    write_clinic_page(tmp_path / "clinic.html")
    page.goto((tmp_path / "clinic.html").as_uri())
    return page
