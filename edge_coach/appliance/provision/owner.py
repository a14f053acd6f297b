"""Lets root act as the data folder's owner, the coach. It touches that folder in no other way."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """Runs the block as the folder's owner. It must import nothing and read no installed file."""
    owner, user, group = folder.stat(), os.geteuid(), os.getegid()
    if user == 0:
        os.setegid(owner.st_gid)
        os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(user)
        os.setegid(group)
