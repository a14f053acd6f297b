"""gpiozero's own lgpio back end, over a /dev in which each chip is a file that holds its label."""

import sys
from contextlib import closing
from unittest.mock import MagicMock

import gpiozero
import pytest
from gpiozero.pins import local

from edge_coach.appliance import installer_requests
from edge_coach.devices import gpio
from edge_coach.devices.profile import Pins
from edge_coach.devices.protocols import RETRY_S
from edge_coach.errors import CoachError
from tests.hardware import write_files

PINS = Pins(go=17, stop=27, light=22)
PI_5 = 0xD04170
FORBIDDEN = "not granted yet"


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    def label(chip):
        return (tmp_path / f"gpiochip{chip}").read_text().strip()

    def open_chip(chip):
        if label(chip) == FORBIDDEN:
            raise library.error("can not open gpiochip")
        return chip

    library = MagicMock(error=type("error", (Exception,), {}), BOTH_EDGES=3, SET_PULL_UP=32)
    library.gpiochip_open.side_effect = open_chip
    library.gpio_get_chip_info.side_effect = lambda chip: [0, 54, f"gpiochip{chip}", label(chip)]
    library.gpio_get_mode.side_effect = lambda _, pin: 2 if pin == PINS.light else 32  # output, or pulled up
    library.gpio_read.return_value = 0
    monkeypatch.setitem(sys.modules, "lgpio", library)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    monkeypatch.setattr(local, "get_pi_revision", lambda: PI_5)
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    yield library
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "raspberrypi-exp-gpio", 1: "pinctrl-bcm2711"}, 1),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-rp1", 4: "gpio-brcmstb@107d517c20"}, 0),
        ({0: FORBIDDEN, 11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_pins_are_claimed_on_the_chip_with_the_headers_label(lgpio, tmp_path, labels, header):
    write_files(tmp_path, {f"gpiochip{number}": label for number, label in labels.items()})
    with closing(gpio.ButtonPanel(PINS)):
        claimed = {call.args[:2] for call in lgpio.gpio_claim_input.call_args_list}
    assert claimed == {(header, 17), (header, 27), (header, 22)}
    assert lgpio.gpiochip_close.call_count == lgpio.gpiochip_open.call_count - (FORBIDDEN in labels.values())


def test_no_pin_of_another_chip_is_ever_driven(lgpio, tmp_path):
    write_files(tmp_path, {"gpiochip0": "gpio-brcmstb@107d508500"})
    with pytest.raises(CoachError, match="no GPIO chip is a Raspberry Pi's header"):
        gpio.ButtonPanel(PINS)
    lgpio.gpio_claim_output.assert_not_called()


def test_pins_that_udev_grants_late_are_opened_then(lgpio, tmp_path):
    now_s = 0
    write_files(tmp_path, {"gpiochip0": FORBIDDEN})
    with closing(gpio.RetryingPanel(PINS, lambda: now_s)) as panel:
        assert panel.presses() == [] and "gpiochip0 cannot be opened" in panel.refusal.cause
        write_files(tmp_path, {"gpiochip0": "pinctrl-rp1"})
        now_s += RETRY_S
        panel.presses()
        assert panel.refusal is None
        assert {call.args[1] for call in lgpio.gpio_claim_alert.call_args_list} == {17, 27}


def test_a_pin_that_is_busy_leaves_the_others_free_for_the_next_try(lgpio, tmp_path):
    write_files(tmp_path, {"gpiochip0": "pinctrl-rp1"})
    lgpio.gpio_claim_alert.side_effect = lgpio.error("GPIO busy")
    with pytest.raises(CoachError, match="GPIO busy"):
        gpio.ButtonPanel(PINS)
    lgpio.gpio_claim_alert.side_effect = None
    gpio.ButtonPanel(PINS).close()


def test_buttons_held_from_the_start_count_even_if_the_pins_are_granted_late(lgpio, tmp_path, monkeypatch):
    write_files(tmp_path, {"gpiochip0": FORBIDDEN})
    monkeypatch.setattr(installer_requests, "HOLD_S", 0)
    monkeypatch.setattr(
        installer_requests.time, "sleep", lambda _: write_files(tmp_path, {"gpiochip0": "pinctrl-rp1"})
    )
    assert installer_requests.both_buttons_held(PINS)
