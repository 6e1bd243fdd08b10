"""What the tests of show() share."""

import os
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tools/benchmark/peers"))
from web_clients import Client, Feed, start_chromium  # noqa: E402

__all__ = ["ROOT", "Client", "Feed", "child_environment", "start_chromium", "until"]


def until(condition):
    """The condition's first true result. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def child_environment(folder):
    """Keeps another Python from the user's browser and settings for Jupyter."""
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return {
        **{name: value for name, value in os.environ.items() if name != "MPLBACKEND"},
        **{name: str(folder / name) for name in places},
        "BROWSER": "true",
    }
