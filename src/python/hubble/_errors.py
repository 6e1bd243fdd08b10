"""What Hubble raises and warns of."""

import errno
import os


class Error(Exception):
    """A damaged file, a lack of memory or another failure. Its message names the cause and the remedy."""

    __module__ = "hubble"


class UsageError(ValueError):
    """A wrong call, such as an option with a value that it does not take."""

    __module__ = "hubble"


class HubbleWarning(UserWarning):
    """Something that Hubble had to assume, or a result that may not be what was meant."""

    __module__ = "hubble"


def exception_of(message: str, is_usage: bool) -> Exception:
    """The exception for one of the library's errors, whose message gives the system's reason in brackets."""
    if is_usage:
        return UsageError(message)
    if f"({os.strerror(errno.ENOENT)})" in message:
        return FileNotFoundError(errno.ENOENT, message)
    return Error(message)
