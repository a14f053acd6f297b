"""Compares the ids of people and groups, as they are typed in tables and file names."""

from unicodedata import normalize


def id_key(text: str) -> str:
    """What every spelling of an id shares: `René 1`, `RENÉ  1.` and a Mac's, whose accent is apart."""
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")
