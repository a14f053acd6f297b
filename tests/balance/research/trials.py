"""Twelve seconds of sway at 50 Hz, as each kind of sensor would give it."""

import numpy as np

T = np.arange(600) / 50
X = 3 + np.sin(T)  # cm
Y = np.cos(2 * T) - 5
PATH = np.column_stack([X, Y])
ZERO = np.zeros(600)
FZ = np.full(600, 700.0)
KG, LB = FZ / 9.80665, FZ / 4.4482216
MX, MY = FZ * Y / 100, -FZ * X / 100  # N m
RIGHT_SHARE = 0.5 + 0.1 * np.sin(3 * T)  # with the feet 10 cm to either side of the path
NET = PATH + np.outer(2 * np.sin(3 * T), (1, 0))


def corner_loads(total):
    """A Wii board's front right, back right, front left and back left."""
    right, front = (1 + X / 21.65) / 2, (1 + Y / 11.9) / 2
    return total * np.array([across * along for across in (right, 1 - right) for along in (front, 1 - front)])


def rows_of(*columns, separator=",", decimal="."):
    rows = np.column_stack(columns).tolist() if columns else []
    return "\n".join(separator.join(f"{cell:.7f}" for cell in row).replace(".", decimal) for row in rows)
