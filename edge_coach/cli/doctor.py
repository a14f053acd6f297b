"""`edge-coach doctor`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from edge_coach.cli.options import AsJson, Camera, Config, Data

COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


def doctor(
    config: Config = None,
    camera: Camera = None,
    data: Data = None,
    as_json: AsJson = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any part fails.")] = False,
) -> None:
    """Try each part for real, and say what to do about any that fails."""
    from edge_coach.appliance.doctor import CheckStatus, examine
    from edge_coach.devices.profile import load_profile

    profile = load_profile(config)
    findings = []
    for finding in examine(profile, data or profile.data, camera):
        findings.append(finding)
        if not as_json:
            status = typer.style(f"{finding.status:<8}", COLOURS[finding.status])
            remedy = f"\n{'':<18}-> {finding.remedy}" if finding.remedy else ""
            typer.echo(f"{status} {finding.part:<8} {finding.detail}{remedy}")
    ready = all(finding.status is not CheckStatus.FAILED for finding in findings)
    if as_json:
        typer.echo(json.dumps({"ready": ready, "checks": list(map(asdict, findings))}, indent=2))
    else:
        typer.echo("Ready to coach." if ready else "Not ready: mend what failed, then run this again.")
    raise typer.Exit(int(strict and not ready))
