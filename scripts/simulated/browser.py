"""Chromium on a local file, used as a therapist would."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from simulated.clinic import check_number

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
INKED = (
    """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""
)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def inked_charts(page):
    return [canvas.evaluate(INKED) for canvas in page.locator("canvas").all()]


def type_passphrase(page, words):
    page.locator("[name=passphrase]").fill(words)
    page.keyboard.press("Enter")


def download(page, name, folder, saved_as=None):
    """Presses a button, and puts the file that it saves in a folder."""
    with page.expect_download() as started:
        press(page, name)
    path = folder / (saved_as or started.value.suggested_filename)
    started.value.save_as(path)
    return path


def enter_clinic(page, words):
    """Unlocks the clinic's page on a computer that has not seen the passphrase before."""
    press(page, "We already have one")
    page.locator("[name=number]").fill(check_number(words))
    type_passphrase(page, words)
    page.get_by_role("heading", name="Caseload").wait_for()


def open_stick(page, folder):
    page.locator("#stick").set_input_files(folder)
    page.locator("main h2").first.wait_for()
