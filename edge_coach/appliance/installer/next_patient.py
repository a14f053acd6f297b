"""The wipe, confirmed with one button and then the other, so that no run of presses can do it."""

from edge_coach.appliance.discharge import discharge, patient_of, refuse_to_lose_results
from edge_coach.appliance.installer.console import Device, open_console
from edge_coach.appliance.installer.pages import Page, Words
from edge_coach.screens.theme import ALERT, TICK

WHAT_GOES = (
    "The clinic has every result.",
    "Results, plan and keys will be erased from this device. The installer's settings stay.",
)
WHAT_NEXT = "Plug in a stick with the next patient's set-up file. If that is on the card, switch off and on."


def offer_wipe(device: Device) -> None:
    refuse_to_lose_results(device.data)
    whom = patient_of(device.data) or "all records"
    with open_console(device) as console:
        if not console.ask(Page(f"Erase {whom}?", Words("group", WHAT_GOES), go="Yes", stop="No")):
            return
        warning = Words(ALERT, ("This cannot be undone. To erase, press the red button.",), warning=True)
        if console.ask(Page(f"Really erase {whom}?", warning, go="Keep", stop="Erase")):
            return
        console.show(Page("Erasing", Words("group", ("Leave the power on.",)), go=None))
        discharge(device.data)
        console.ask(Page("The device is free", Words(TICK, (WHAT_NEXT,))))
