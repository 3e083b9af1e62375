"""The files that browsers load. Each is gzipped once, and has an address that changes when it does."""

import gzip
import mimetypes
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from threading import Condition

from cachetools import cached

from perceptron_lab.player import WEB

PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def player_files() -> dict[str, Path]:
    own = {path.relative_to(WEB).as_posix(): path for path in sorted(WEB.rglob("*")) if path.suffix in (".js", ".css")}
    return own | {PLOTLY.name: PLOTLY}


@cache
def fingerprint() -> str:
    contents = [path.read_bytes() for path in player_files().values() if path != PLOTLY]
    return blake2b(b"".join([version("plotly").encode(), *contents]), digest_size=6).hexdigest()


GZIPPED: dict[Path, bytes] = {}


@cached(GZIPPED, key=lambda path: path, condition=Condition())
def gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6, mtime=0)


def media_type(path: Path) -> str:
    # Windows can be set up to call scripts plain text, and browsers then refuse them.
    return "text/javascript" if path.suffix == ".js" else mimetypes.types_map[path.suffix]
