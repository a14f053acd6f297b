"""`edge-coach doctor`, and the step that checks the server for it on the image."""

import json
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from edge_coach.cli.options import AsJson, Camera, Config, Data

COLOURS = {"ok": "green", "unknown": "cyan", "warning": "yellow", "failed": "red"}


def doctor(
    config: Config = None,
    camera: Camera = None,
    data: Data = None,
    as_json: AsJson = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any part fails.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Also save a report to send for help, with no patient's data. A folder gets self-test.txt.",
            readable=False,
        ),
    ] = None,
) -> None:
    """Try each part for real, and say what to do about any that fails."""
    from edge_coach.appliance.device_report import FILE_NAME, report_text
    from edge_coach.appliance.doctor import examine
    from edge_coach.appliance.findings import CheckStatus
    from edge_coach.atomic import atomic_file
    from edge_coach.devices.board import Board
    from edge_coach.devices.profile import load_profile

    profile = load_profile(config)
    folder = data or profile.data
    findings = []
    path = report / FILE_NAME if report and report.is_dir() else report
    with atomic_file(path) if path else nullcontext() as draft:  # a bad place is refused before the checks
        for finding in examine(profile, folder, camera):
            findings.append(finding)
            if not as_json:
                typer.echo(finding.as_text(typer.style(f"{finding.status:<8}", COLOURS[finding.status])))
        if draft:
            draft.write_text(report_text(findings, folder, Board(), appliance=profile.appliance), "utf-8")
    ready = all(finding.status is not CheckStatus.FAILED for finding in findings)
    if as_json:
        typer.echo(json.dumps({"ready": ready, "checks": list(map(asdict, findings))}, indent=2))
    else:
        typer.echo("Ready to coach." if ready else "Not ready: mend what failed, then run this again.")
    raise typer.Exit(int(strict and not ready))


def check_server() -> None:
    """Check the FHIR server for the installer's screen, which has no network."""
    from edge_coach.appliance.server_check import answer_request
    from edge_coach.devices.board import Board
    from edge_coach.devices.profile import load_profile

    answer_request(load_profile(None).data, Board())
