"""The player. `web/` is the part that runs in the browser; the Python here says what it is to show."""

from pathlib import Path

WEB = Path(__file__).parent / "web"
