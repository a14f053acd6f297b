"""Works out which plates a person stands on, and joins their centres of pressure into one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_coach.balance.research.plates.export import Export, Plate
from edge_coach.balance.research.plates.standing import MIN_PERSON_N, Mask, is_pressed, standing_load_n
from edge_coach.body import Floats
from edge_coach.errors import CoachError

LOADED_SHARE = 0.5  # of the standing load
FOOT_LOADED_SHARE = 0.1  # a foot may hand most of its load to the other, and still be down
IDLE_SHARE = 0.05  # of the load on all plates; an idle one still reads its offset
FEET_APART_CM = (3.0, 80.0)
CHOOSE = "Choose one with --plate"


@dataclass(frozen=True, eq=False)
class Stance:
    net_cm: Floats | None
    feet_cm: Floats | None
    path_cm: Floats  # the first of those that is known
    load_n: Floats | None
    pressed: Mask
    axes: tuple[str, str]
    notes: tuple[str, ...]


def find_stance(path: Path, export: Export, rate_hz: float, chosen: int | None) -> Stance:
    plates, net = (export.plates, export.net) if export.plates or not export.net else ([export.net], None)
    if chosen is not None:
        if not 1 <= chosen <= len(plates):
            raise CoachError(path, f"it has no plate {chosen}", f"Give --plate up to {len(plates)}")
        plates, net = [plates[chosen - 1]], None
    in_use = _in_use(path, plates, rate_hz)
    idle = [str(number) for number, plate in enumerate(plates, 1) if plate not in in_use]
    notes = (f"Nobody stands on plate {' or '.join(idle)}, which is left out.",) if idle else ()
    if len(in_use) == 1:
        net, in_use = net or in_use[0], []
    feet_cm = (in_use[0].centre_cm + in_use[1].centre_cm) / 2 if len(in_use) == 2 else None
    pressed = np.isfinite(export.times_s)
    for foot in in_use if feet_cm is not None else []:
        pressed &= is_pressed(foot, rate_hz, FOOT_LOADED_SHARE)
    net = net or _joined(path, in_use, pressed)
    if net:
        pressed &= is_pressed(net, rate_hz, LOADED_SHARE)
        return Stance(net.centre_cm, feet_cm, net.centre_cm, net.load_n, pressed, net.axes, notes)
    if feet_cm is None:
        raise CoachError(path, f"it does not say how its {len(in_use)} plates lie or share the load", CHOOSE)
    return Stance(None, feet_cm, feet_cm, None, pressed, in_use[0].axes, notes)


def _in_use(path: Path, plates: list[Plate], rate_hz: float) -> list[Plate]:
    """The plates that bear a person: by their loads, or else by how long their centres move."""
    if (loads_n := _loads_n(plates)) is None:
        counts = np.array([is_pressed(plate, rate_hz, FOOT_LOADED_SHARE).sum() for plate in plates])
        used = counts >= counts.max() / 2
    else:
        total_n = loads_n.sum(axis=0)
        person_n = standing_load_n(total_n, rate_hz)
        if not person_n >= MIN_PERSON_N:
            remedy = (
                "Check that this is the right trial and plate; for kN or body weights, give --load-units kn"
            )
            raise CoachError(path, "the plate is empty: nobody's weight is on it", remedy)
        usual_n = np.median(loads_n[:, total_n >= LOADED_SHARE * person_n], axis=1)
        used = usual_n >= min(IDLE_SHARE * person_n, usual_n.max())
    return [plate for plate, is_used in zip(plates, used, strict=True) if is_used]


def _loads_n(plates: list[Plate]) -> Floats | None:
    loads_n = [plate.load_n for plate in plates if plate.load_n is not None]
    return np.nan_to_num(loads_n) if len(loads_n) == len(plates) else None


def _joined(path: Path, plates: list[Plate], pressed: Mask) -> Plate | None:
    """Weighs the plates' centres by their loads. None without loads, or if each is from its own origin.

    Feet that seem to overlap show that.
    """
    centres_cm = np.nan_to_num([plate.centre_cm for plate in plates], posinf=0, neginf=0)
    places_cm = np.median(centres_cm[:, pressed], axis=1) if pressed.any() else centres_cm[:, 0]
    apart_cm = np.hypot(*np.ptp(places_cm, axis=0))
    if apart_cm > FEET_APART_CM[1]:
        cause = f"its plates are loaded {apart_cm:.0f} cm apart, which is too far for one person's feet"
        raise CoachError(path, cause, f"{CHOOSE}, or check the units")
    loads_n = _loads_n(plates)
    if loads_n is None or apart_cm < FEET_APART_CM[0] or not all(plate.is_placed for plate in plates):
        return None
    total_n = loads_n.sum(axis=0)
    return Plate((centres_cm * loads_n[..., None]).sum(axis=0) / total_n[:, None], total_n, plates[0].axes)
