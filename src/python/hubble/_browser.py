"""Opens a page in the user's browser."""

import threading


def open_page(url: str) -> None:
    """Returns at once, although a browser that $BROWSER names may not return until it quits."""
    import webbrowser

    threading.Thread(target=webbrowser.open, args=(url,), name="hubble browser", daemon=True).start()
