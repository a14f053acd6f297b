"""A card and sticks, as files that a computer's user can read and write."""

import os
from pathlib import Path

from image.shell import run

CARD_BYTES = 8 << 30
STICK_BYTES = 2 << 30


class Fat:
    def __init__(self, path: Path, offset: str) -> None:
        self.path = path
        self._image = f"{path}@@{offset}"

    def names(self) -> list[str]:
        return [line.removeprefix("::/") for line in run("mdir", "-b/", "-i", self._image, "::").splitlines()]

    def put(self, *files: Path) -> None:
        run("mcopy", "-o", "-i", self._image, *files, "::")

    def fetch(self, name: str) -> Path:
        copy = self.path.with_name(Path(name).name)
        run("mcopy", "-n", "-i", self._image, f"::{name}", copy)
        return copy

    def read(self, name: str) -> str:
        return self.fetch(name).read_text()


class Card(Fat):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "8M")

    def flash(self, image: Path) -> None:
        run("zstd", "--decompress", "--force", "--sparse", image, "-o", self.path)
        os.truncate(self.path, CARD_BYTES)


class Stick(Fat):
    def __init__(self, path: Path, *files: Path) -> None:
        super().__init__(path, "1M")
        path.write_bytes(b"")
        os.truncate(path, STICK_BYTES)
        run("sfdisk", path, input="start=1MiB, type=c")
        run("mformat", "-F", "-i", self._image, "::")
        if files:
            self.put(*files)
