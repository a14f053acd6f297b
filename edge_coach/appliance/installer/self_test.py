"""`doctor`, on the TV."""

from edge_coach.appliance.doctor import examine
from edge_coach.appliance.doctor.finding import Finding, Status
from edge_coach.appliance.installer.console import Device, open_console
from edge_coach.appliance.installer.pages import Checklist, Page, Words
from edge_coach.appliance.installer.painter import MARKS, part_name

VERDICTS = {
    Status.FAILED: "Not ready: a part has failed",
    Status.WARNING: "Ready to coach, with warnings",
    Status.OK: "Ready to coach",
}


def self_test(device: Device) -> None:
    findings: tuple[Finding, ...] = ()
    _show_progress(device, findings)
    for finding in examine(device.installed, device.data, device.camera_choice):
        findings += (finding,)
        _show_progress(device, findings)
    worst_first = [each for status in VERDICTS for each in findings if each.status is status]
    with open_console(device) as console:
        if console.ask(Page(VERDICTS[worst_first[0].status], Checklist(findings), go="Details", stop="Back")):
            for finding in worst_first:
                if not console.ask(_details(finding)):
                    break


def _show_progress(device: Device, findings: tuple[Finding, ...]) -> None:
    """A framebuffer keeps its picture once it is let go."""
    with open_console(device, buttons=False) as console:
        console.show(Page("Testing. Listen for a greeting", Checklist(findings), go=None))


def _details(finding: Finding) -> Page:
    sentences = (f"{text[0].upper()}{text[1:]}." for text in (finding.detail, finding.remedy) if text)
    words = Words(MARKS[finding.status][0], tuple(sentences), warning=finding.status is not Status.OK)
    return Page(f"{part_name(finding)}: {finding.status}", words, go="Next", stop="Back")
