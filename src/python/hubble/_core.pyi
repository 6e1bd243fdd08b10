# The extension is private, and the package's own functions carry the types.
from typing import Any

def __getattr__(name: str) -> Any: ...
