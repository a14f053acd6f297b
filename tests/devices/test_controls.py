import os
from contextlib import closing

import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory

from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.gpio import ButtonPanel
from edge_coach.devices.keyboard import EV_KEY, EVENT, KEY_ENTER, KEY_ESC, Keyboards
from edge_coach.devices.profile import Pins
from edge_coach.errors import CoachError

PINS = Pins(go=17, stop=27, light=22)


@pytest.fixture
def pins(monkeypatch):
    with closing(MockFactory()) as factory:
        monkeypatch.setattr(gpiozero.Device, "pin_factory", factory)
        yield factory


def test_six_rapid_hits_of_a_button_are_one_press(pins):
    now_s = 0.0
    with closing(ButtonPanel(PINS, lambda: now_s)) as panel:
        for drive in (pins.pin(27).drive_low, pins.pin(27).drive_high) * 6:
            drive()
            now_s += 0.03
        assert panel.presses() == [Button.STOP]


def test_each_state_has_a_rhythm_of_its_own(pins):
    rhythms = {light: [] for light in Light}
    now_s = 0.0
    with closing(ButtonPanel(PINS, lambda: now_s)) as panel:
        while (now_s := now_s + 0.1) < 5:
            for light, rhythm in rhythms.items():
                panel.set_light(light)
                rhythm.append(pins.pin(22).state)
    assert all(rhythms[Light.ACTIVE])
    assert len(set(map(tuple, rhythms.values()))) == len(Light)


def test_pins_in_use_are_refused_with_a_remedy(pins):
    with closing(ButtonPanel(PINS)), pytest.raises(CoachError, match="stop any other coach"):
        ButtonPanel(PINS)


def test_a_held_key_is_one_press_and_other_keys_are_none(tmp_path):
    os.mkfifo(tmp_path / "usb-event-kbd")
    with closing(Keyboards(tmp_path / "*-event-kbd")) as keyboards:
        assert keyboards.presses() == []
        keys = [(KEY_ENTER, 1), (KEY_ENTER, 2), (KEY_ENTER, 2), (KEY_ENTER, 0), (30, 1), (KEY_ESC, 1)]
        (tmp_path / "usb-event-kbd").write_bytes(b"".join(EVENT.pack(0, 0, EV_KEY, *key) for key in keys))
        assert keyboards.presses() == [Button.GO, Button.STOP]
