"""What the kernel would send of someone on a Wii Balance Board: uneven, and only what has changed."""

import numpy as np

from edge_coach.balance.evdev import EV_ABS, EV_SYN, SENSORS, SYN_REPORT
from edge_coach.devices.keyboard import EVENT

OFFSETS_KG = np.array([1.9, 0.2, 0.8, 0.0])
HALF_BOARD_CM = np.array([21.65, 11.9])
EPOCH_S = 1_700_000_000


def event(time_s, kind, code, value=0):
    return EVENT.pack(int(time_s), int(time_s % 1 * 1e6), kind, code, value)


def stream(times_s, weights_kg, centres_cm):
    right, front = (1 + centres_cm / HALF_BOARD_CM).T / 2
    shares = np.array([right * front, right * (1 - front), (1 - right) * front, (1 - right) * (1 - front)])
    events, sent = [], np.zeros(4, int)
    for time_s, values in zip(
        times_s, (100 * ((shares * weights_kg).T + OFFSETS_KG)).round().astype(int), strict=True
    ):
        if len(changed := np.flatnonzero(values != sent)):
            events += [event(EPOCH_S + time_s, EV_ABS, SENSORS[each], values[each]) for each in changed]
            events.append(event(EPOCH_S + time_s, EV_SYN, SYN_REPORT))
        sent = values
    return b"".join(events)


def standing(on_s=10, off_s=np.inf, end_s=110, wide_s=(0, 0), silent_s=(0, 0)):
    """70 kg, circling (3, -2) every two seconds at 0.5 cm, or at 1.5 cm while `wide_s`."""
    times_s = np.cumsum(np.random.default_rng(0).uniform(0.002, 0.03, round(end_s * 63)))
    times_s = times_s[(times_s < end_s) & ~((times_s > silent_s[0]) & (times_s < silent_s[1]))]
    radii_cm = np.where((times_s > wide_s[0]) & (times_s < wide_s[1]), 1.5, 0.5)
    centres_cm = (radii_cm * [np.cos(np.pi * times_s), np.sin(np.pi * times_s)]).T + np.array([3, -2])
    return stream(times_s, 70 * ((times_s > on_s) & (times_s < off_s)), centres_cm)
