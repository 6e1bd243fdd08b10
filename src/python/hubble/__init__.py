"""Exact maps of N-body and SPH snapshots."""

from . import _core
from ._errors import Error, HubbleWarning, UsageError

__version__: str = _core.version
__all__ = ["Error", "HubbleWarning", "UsageError"]
