"""The errors a user can put right."""

from pathlib import Path


class CoachError(Exception):
    """Names what is wrong, why, and what to do about it. Commands print it and exit with 2."""

    def __init__(self, subject: object, cause: str, remedy: str) -> None:
        super().__init__(f"{subject}: {cause}. {remedy}.")
        self.subject = subject
        self.cause = cause
        self.remedy = remedy

    def detached(self) -> "CoachError":
        """A copy to keep, without the frames and earlier errors that this one holds in memory."""
        return CoachError(self.subject, self.cause, self.remedy)

    def __reduce__(self) -> tuple[type, tuple[object, str, str]]:
        """Lets it pass from one process to another."""
        return CoachError, (self.subject, self.cause, self.remedy)


def unknown_format(subject: str) -> CoachError:
    return CoachError(subject, "it is in a format that this Edge Coach does not know", "Update this one")


def unreadable(path: Path, error: OSError) -> CoachError:
    """Returns the error for a file that could not be opened."""
    if isinstance(error, FileNotFoundError):
        return CoachError(path, "there is no such file", "Check its name and folder")
    return CoachError(path, f"it cannot be read ({error.strerror})", "Give a file that you may read")
