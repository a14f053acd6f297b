"""Changes that are on the card when the call returns, and that wear it only if there is something new."""

from pathlib import Path

from edge_coach.atomic import atomic_file, flush_folder


def holds(path: Path, content: bytes | None) -> bool:
    return (path.read_bytes() if path.exists() else None) == content


def put(path: Path, content: bytes | None) -> None:
    """Writes a file that only its owner can read, or removes it if `content` is None."""
    if holds(path, content):
        return
    if content is None:
        path.unlink()
    else:
        with atomic_file(path) as draft:
            draft.touch(0o600)
            draft.write_bytes(content)
    flush_folder(path.parent)


def link(path: Path, target: Path) -> None:
    """Points the symbolic link at `target`, atomically."""
    if not (path.is_symlink() and path.readlink() == target):
        draft = path.with_name(f".{path.name}")
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(path)
        flush_folder(path.parent)
