"""The checks in their order. Each gets to the screen that it needs, so any can run alone."""

from collections.abc import Callable, Iterator, Sequence

from edge_coach.errors import CoachError
from emulation import appliance, installer, sync, updates
from emulation.guest import CheckError
from emulation.home import PatientGuest

Check = Callable[..., str]

# Each group has a card of its own.
GROUPS: dict[str, tuple[Check, ...]] = {
    "home": (
        installer.first_start,
        installer.self_test,
        installer.date,
        installer.aiming,
        installer.provisioning,
        installer.battery_clock,
        appliance.welcome,
        appliance.system,
        sync.sync,
        appliance.export,
        appliance.killed_coach,
        appliance.hung_coach,
        sync.strong_pain,
        appliance.camera,
        installer.next_patient,
    ),
    "updates": (updates.corrupt_update, updates.interrupted_update, updates.good_update, updates.bad_update),
}


def chosen_checks(names: Sequence[str]) -> dict[str, list[Check]]:
    """Returns each group's checks that are named, alone or by their group. No names choose all."""
    known = [*GROUPS, *(check.__name__ for checks in GROUPS.values() for check in checks)]
    if unknown := set(names) - set(known):
        raise CoachError(min(unknown), "there is no such check", f"Choose from {', '.join(known)}")
    return {
        group: [check for check in checks if not names or {group, check.__name__} & set(names)]
        for group, checks in GROUPS.items()
    }


def run_checks(home: PatientGuest, checks: Sequence[Check], *arguments: object) -> Iterator[str]:
    """Yields each check's line. After a failure the power is cut and the rest go on, and it raises last."""
    failed = []
    for check in checks:
        try:
            yield f"{check.__name__}: {check(home, *arguments)}"
        except (CheckError, OSError) as error:
            failed.append(check.__name__)
            home.cut_power()
            home.pull_stick()
            yield f"{check.__name__} FAILED: {error}"
    if failed:
        raise CheckError(", ".join(failed))
