"""What Hubble raises and warns of."""


class Error(Exception):
    """A damaged file, a lack of memory or another failure. Its message names the cause and the remedy."""

    __module__ = "hubble"


class UsageError(ValueError):
    """A wrong call, such as an option with a value that it does not take."""

    __module__ = "hubble"


class HubbleWarning(UserWarning):
    """Something that Hubble had to assume, or a result that may not be what was meant."""

    __module__ = "hubble"
