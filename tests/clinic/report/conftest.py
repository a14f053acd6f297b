import shutil

import pytest
from playwright.sync_api import expect
from simulated.browser import card, chromium

from edge_coach.clinic.pages import write_clinic_page, write_report
from tests.conftest import skip_outside_ci

expect.set_options(timeout=30_000)  # deriving a key is slow on a busy machine


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        skip_outside_ci("needs chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Far from the patient's time zone. Any script error, breach of the policy or request fails the test."""
    mishaps = []
    with browser.new_context(
        timezone_id="Pacific/Honolulu", permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page = context.new_page()
        page.on("pageerror", mishaps.append)
        page.on("console", lambda message: message.type == "error" and mishaps.append(message.text))
        page.on("request", lambda request: is_own_file(request) or mishaps.append(request.url))
        yield page
    assert mishaps == []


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
def clinic_page(page, tmp_path):
    write_clinic_page(tmp_path / "clinic.html")
    page.goto((tmp_path / "clinic.html").as_uri())
    return page
