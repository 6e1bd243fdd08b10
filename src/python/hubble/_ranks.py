"""The MPI ranks that make a call together. Without a communicator there is one, and mpi4py is never imported."""

import builtins
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from . import _core
from ._errors import Error

T = TypeVar("T")


class Ranks:
    def __init__(self, comm: Any) -> None:
        if comm is not None:
            mpi = sys.modules.get("mpi4py.MPI")
            if mpi is None or not isinstance(comm, mpi.Intracomm):
                raise TypeError("comm should be an intracommunicator of mpi4py, such as MPI.COMM_WORLD")
            if mpi.Is_finalized() or not mpi.Is_initialized() or not comm:
                raise ValueError("comm is null, or MPI is not running")
            if mpi.Query_thread() < mpi.THREAD_SERIALIZED:
                raise ValueError("Hubble works on a thread of its own; start MPI with THREAD_SERIALIZED or above")
        self._comm = comm if comm is not None and comm.size > 1 else None

    @property
    def are_several(self) -> bool:
        return self._comm is not None

    @property
    def rank(self) -> int:
        return 0 if self._comm is None else int(self._comm.rank)

    def new_context(self) -> Any:
        return _core.Context(None if self._comm is None else self._comm.py2f())

    def gather(self, mine: T) -> list[T]:
        """Every rank's value, on every rank."""
        return [mine] if self._comm is None else list(self._comm.allgather(mine))

    def together(self, work: Callable[[], T]) -> T:
        """Runs work that makes no collective call. If it raises on one rank it does so on all, so none waits."""
        if self._comm is None:
            return work()
        try:
            result = work()
        except BaseException as error:
            built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            self.gather((built_in.__name__, str(error)))
            raise
        for rank, failure in enumerate(self.gather(None)):
            if failure is not None:
                name, message = failure
                is_shared = name in ("ValueError", "TypeError", "FileNotFoundError", "KeyboardInterrupt")
                raise (getattr(builtins, name) if is_shared else Error)(f"on rank {rank}: {message}")
        return result
