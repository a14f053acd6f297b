"""Firefox and Chromium as a clinic has them: each names its downloads itself, in a real folder.

Playwright drives only its own build of Firefox, so the system's is driven by Marionette, its remote control.
Elements are named by XPath, and every step waits for its element.
"""

import json
import shutil
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from simulated.browser import QUIET

TIMEOUT_S = 30


def wait_for(find, what):
    until_s = time.monotonic() + TIMEOUT_S
    while not (found := find()):
        assert time.monotonic() < until_s, f"{what} never came"
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()  # its greeting
        self._send("NewSession", timeouts={"implicit": 1000 * TIMEOUT_S})

    def open(self, path):
        self._send("Navigate", url=path.as_uri())

    def click(self, xpath):
        self._send("ElementClick", id=self._find(xpath))

    def type(self, xpath, text):
        self._send("ElementClear", id=(element := self._find(xpath)))
        self._send("ElementSendKeys", id=element, text=text)

    def select(self, xpath, value):
        self.click(f"{xpath}/option[@value='{value}' or .='{value}']")

    def open_stick(self, folder):
        """Chooses all of its files, since Marionette cannot choose a folder."""
        paths = "\n".join(map(str, folder.iterdir()))
        self._send("ElementSendKeys", id=self._find("//input[@id='files']"), text=paths)

    def text(self, xpath):
        return self._send("GetElementText", id=self._find(xpath))["value"]

    def evaluate(self, expression):
        return self._send("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def screenshot(self, path):
        path.write_bytes(b64decode(self._send("TakeScreenshot", full=True)["value"]))

    def _find(self, xpath):
        (element,) = self._send("FindElement", using="xpath", value=xpath)["value"].values()
        return element

    def _send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, f"{error['message']}\n{command} {parameters}"
        return result

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


class Chromium:
    def __init__(self, page):
        self._page = page

    def open(self, path):
        self._page.goto(path.as_uri())

    def click(self, xpath):
        self._find(xpath).click()

    def type(self, xpath, text):
        self._find(xpath).fill(text)

    def select(self, xpath, value):
        self._find(xpath).select_option(value)

    def open_stick(self, folder):
        self._find("//input[@id='stick']").set_input_files(folder)

    def text(self, xpath):
        return self._find(xpath).inner_text()

    def evaluate(self, expression):
        return self._page.evaluate(expression)

    def screenshot(self, path):
        self._page.screenshot(path=path, full_page=True)

    def _find(self, xpath):
        return self._page.locator(f"xpath={xpath}").first


@contextmanager
def firefox(profile, downloads):
    settings = {
        "marionette.port": 0,  # any free one, which it then writes into the profile
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,  # it has services of its own to call
    }
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = wait_for(lambda: port_file.exists() and port_file.read_text(), "Firefox")
            with socket.create_connection(("127.0.0.1", int(port)), 2 * TIMEOUT_S) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


@contextmanager
def chromium(profile, downloads):
    settings = {
        "download": {"default_directory": str(downloads)},
        "profile": {"default_content_setting_values": {"automatic_downloads": 1}},
    }
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text(json.dumps(settings))
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), args=QUIET
        ) as context,
    ):
        page = context.new_page()
        context.new_cdp_session(page).send("Browser.setDownloadBehavior", {"behavior": "default"})
        yield Chromium(page)
