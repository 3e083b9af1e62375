"""Everything in Perceptron Lab that faces people."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# The folder of app.py, pages/ and datasets/: the checkout, or their place inside an installed wheel.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app" / "pages").is_dir() else _PACKAGE.parent
