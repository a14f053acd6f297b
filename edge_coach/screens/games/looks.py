"""The looks that the games take in turn, one for each day: a landscape's colours, and what grows there."""

from enum import Enum, auto
from typing import NamedTuple


class Land(Enum):
    HILLS = auto()
    MOUNTAINS = auto()
    LAKE = auto()


class Look(NamedTuple):
    """Colours are in hexadecimal, and pictures are files in `art/`."""

    land: Land
    sky: tuple[str, str, str]  # from the top down to the horizon
    ground: tuple[str, str]  # far and near
    leaves: tuple[str, str]  # of the wreath, and of a drift
    fruits: tuple[str, ...]
    flowers: tuple[str, ...]
    guide: str


# Eight, so that a look does not come back on the same day of the week.
# fmt: off
LOOKS = (
    Look(Land.HILLS, ("4f8fa8", "a9cfcb", "fbe9c0"), ("8fb8a0", "173f3a"), ("3f7d4e", "8dba66"),
         ("red_apple", "pear", "green_apple"), ("blossom", "cherry_blossom"), "butterfly"),
    Look(Land.LAKE, ("35406f", "b17c9c", "fbc9a0"), ("8a7499", "20233f"), ("3d6b66", "86b3a0"),
         ("cherries", "strawberry", "peach"), ("lotus", "cherry_blossom"), "swan"),
    Look(Land.MOUNTAINS, ("7a5a6e", "e09a6c", "fbe0a6"), ("c98f6e", "3b2226"), ("b5532a", "e8a33d"),
         ("chestnut", "red_apple", "pear"), ("maple_leaf", "sunflower"), "dove_of_peace"),
    Look(Land.LAKE, ("2b7aa1", "8fcfdc", "f5f1d8"), ("79aebb", "123c4e"), ("2f7f6f", "7cc4a4"),
         ("lemon", "tangerine"), ("spiral_shell", "hibiscus"), "sailboat"),
    Look(Land.HILLS, ("59578f", "b9a2cf", "fde3d0"), ("a796c4", "2b2650"), ("55796b", "a3bd9a"),
         ("grapes", "pear", "peach"), ("rose", "blossom"), "butterfly"),
    Look(Land.MOUNTAINS, ("14284b", "3f6690", "b7d3dc"), ("7396b3", "0f2038"), ("3b6f78", "9cc7cf"),
         ("tangerine", "red_apple"), ("snowflake", "rose"), "dove_of_peace"),
    Look(Land.HILLS, ("5f9db5", "d5dcb8", "ffdf94"), ("cdb56f", "3a3f1e"), ("6b7f35", "c2c066"),
         ("tomato", "lemon", "olive"), ("sunflower", "blossom"), "kite"),
    Look(Land.LAKE, ("6f9fb8", "e8cdd3", "fff0dc"), ("a9b5c0", "27424a"), ("4c7f5c", "a5c98a"),
         ("strawberry", "blueberries", "cherries"), ("tulip", "cherry_blossom"), "swan"),
)
# fmt: on
BASKET = "basket"
PICTURES = sorted({BASKET, *(name for look in LOOKS for name in (*look.fruits, *look.flowers, look.guide))})


def look_of(day: int) -> Look:
    return LOOKS[day % len(LOOKS)]
