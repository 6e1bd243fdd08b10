# The build writes the type Options, so a check of the sources alone does not know it.
# mypy: disable-error-code="misc"
from __future__ import annotations

import errno
import glob
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import keywords_of, path_of
from ._option_table import takes_options
from ._origin import Origin
from ._ranks import Ranks
from ._view import Snapshot

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Options

Path = str | bytes | os.PathLike[str]


def _files(path: Any) -> list[bytes]:
    if not isinstance(path, str | bytes | os.PathLike):
        if not isinstance(path, Iterable):
            raise TypeError(f"{path!r:.60} is not a path")
        return [file for one in path for file in _files(one)]
    pattern = os.path.expanduser(os.fsdecode(path))
    if not pattern:
        raise FileNotFoundError(errno.ENOENT, "a file's name is empty")
    if os.path.exists(path_of(path)) or glob.escape(pattern) == pattern:
        return [path_of(path)]
    if not (matches := sorted(glob.glob(pattern))):
        raise FileNotFoundError(errno.ENOENT, "no file matches", pattern)
    return [path_of(match) for match in matches]


@takes_options
def open(*paths: Path | Iterable[Path], comm: Any = None, **options: Unpack[Options]) -> Snapshot:
    """Opens a snapshot in any format that Hubble reads. Particles are read when they are first needed.

    Parameters
    ----------
    paths
        A path, several, a list of them or a glob. Several snapshots are a series, in which `at` and `time` choose.
        With none, sample="galaxy" gives generated particles.
    comm : mpi4py.MPI.Intracomm, optional
        Each of its ranks then reads its share, and all calls are collective.
    """
    ranks = Ranks(comm)
    files, keywords = ranks.together(lambda: (_files(paths) if ranks.rank == 0 else [], keywords_of(options)))
    return Snapshot(_core.open(ranks.new_context(), files, keywords), Origin(ranks))
