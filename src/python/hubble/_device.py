"""Arrays on a CUDA card, such as CuPy's and PyTorch's. The library reads them there."""

import contextlib
import sys
from typing import Any

_CUDA_DEVICES = (2, 13)  # DLPack's numbers for a card's own memory, and for managed memory.
_DEFAULT_STREAM = 1  # Its number for CUDA's legacy default stream, on which the library reads.


def _on_its_card(array: Any) -> Any:
    """A producer exports from the current stream of the current card, which need not be the array's."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return torch.cuda.device(array.device)
    device = getattr(array, "device", None)
    return device if hasattr(device, "__enter__") else contextlib.nullcontext()


def exported(array: Any) -> Any:
    """What to import in place of an array with DLPack.

    For one on a card that is a capsule, for which the producer has made the default stream wait for its own.
    """
    if not hasattr(array, "__dlpack_device__") or array.__dlpack_device__()[0] not in _CUDA_DEVICES:
        return array
    with _on_its_card(array):
        return array.__dlpack__(stream=_DEFAULT_STREAM)
