"""Set foldlab up in .venv, with nothing but Python 3.11 or later.

python bootstrap.py          set up, then open the first unfinished lab
python bootstrap.py test     set up, then run the tests (further arguments go to pytest)
python bootstrap.py setup    set up only
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "foldlab-installed"
OLDEST_PYTHON = (3, 11)


def run(*command: object) -> None:
    """Run a command in the checkout, and end with its status if it fails."""
    process = subprocess.Popen([str(part) for part in command], cwd=ROOT)
    while process.poll() is None:
        try:
            process.wait()
        except KeyboardInterrupt:
            print()  # The command has had the same Ctrl-C, and decides for itself when to stop.
    if process.returncode:
        sys.exit(process.returncode)


def set_up() -> None:
    """Install the kit, unless this folder already has it with today's requirements."""
    requirements = b"".join((ROOT / f).read_bytes() for f in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(bytes(ROOT) + requirements).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    print("Installing foldlab in .venv. The first time takes a few minutes.", flush=True)
    run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", ".[deep,dev]")
    STAMP.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"foldlab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    action, *rest = arguments or ["start"]
    if action not in ("start", "test", "setup"):
        print(__doc__)
        sys.exit(0 if action in ("-h", "--help") else 2)
    set_up()
    # -P keeps the checkout off sys.path, where datasets/ would pass for a package.
    if action == "start":
        run(PYTHON, "-P", "-m", "foldlab", "start", *rest)
    elif action == "test":
        run(
            PYTHON, "-P", "-m", "pytest", "-n", "auto", "--maxprocesses=4", "--dist=loadfile", *rest
        )
    else:
        print(f"foldlab is ready. Its command is {PYTHON.with_name('foldlab')}")


if __name__ == "__main__":
    main(sys.argv[1:])
