"""An exception for each way in which a call can fail. A call that fails changes nothing."""

from typing import Any, Callable

from ._native import ffi, lib
from .enums import Status

__all__ = [
    "ArgumentError",
    "BusyError",
    "DivergedError",
    "Error",
    "ExistsError",
    "FileError",
    "FormatError",
    "LimitError",
    "NotFoundError",
    "OutOfMemoryError",
    "RevisionError",
    "UnsupportedError",
    "VersionError",
]


class Error(Exception):
    """The library refused a call."""

    status: Status

    @property
    def status_name(self) -> str:
        """A few words for the status, such as "out of memory"."""
        return text(lib.zoe_status_name(self.status))


class ArgumentError(Error, ValueError):
    """A value is malformed or out of range."""

    status = Status.ARGUMENT


class OutOfMemoryError(Error, MemoryError):
    """The allocator refused, or the engine's memory limit was reached."""

    status = Status.MEMORY


class NotFoundError(Error, LookupError):
    """There is no such body, joint, shape or tick."""

    status = Status.NOT_FOUND


class ExistsError(Error):
    """The id is alive already."""

    status = Status.EXISTS


class LimitError(Error):
    """A documented limit was passed."""

    status = Status.LIMIT


class UnsupportedError(Error):
    """This build or this processor cannot do it."""

    status = Status.UNSUPPORTED


class BusyError(Error):
    """The engine is at work for another thread, or a step tried to change its own history."""

    status = Status.BUSY


class FileError(Error, OSError):
    """A file could not be read or written."""

    status = Status.IO


class FormatError(Error, ValueError):
    """Stored data is damaged or of another kind."""

    status = Status.FORMAT


class VersionError(Error):
    """Stored data comes from a newer release."""

    status = Status.VERSION


class DivergedError(Error):
    """A replay did not give its recorded hashes."""

    status = Status.DIVERGED


class RevisionError(Error):
    """A replay or a delta is of another physics revision."""

    status = Status.REVISION


_BY_STATUS = {int(kind.status): kind for kind in Error.__subclasses__()}


def text(characters: Any) -> str:
    """A message may have been cut in the middle of a character, or quote a damaged file."""
    return str(ffi.string(characters), "utf-8", "replace")


def check(status: int, place: str = "", message: Callable[[], Any] = lib.zoe_last_error) -> None:
    if status:
        raise _BY_STATUS[status](place + text(message()))
