"""Where the kit's labs and data are, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# importlib.resources cannot see folders mapped into the package in an editable install.
_IN_WHEEL = (_PACKAGE / "bundled").is_dir()
_ROOT = _PACKAGE / "bundled" if _IN_WHEEL else _PACKAGE.parents[1]

LABS_DIR = _ROOT / "labs"
DATASETS_DIR = _ROOT / "datasets"
SOLUTIONS_DIR = None if _IN_WHEEL else _ROOT / "solutions"
