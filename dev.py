"""Runs a command in the project's own environment, which it makes in `.venv` on first use.

python dev.py wurst-lua run examples/fireballs.wurst
python dev.py pytest -n 2
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def install() -> None:
    """Does nothing if the environment was made from this very `pyproject.toml`."""
    wanted, installed = (ROOT / "pyproject.toml").read_bytes(), ENVIRONMENT / "installed.toml"
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"installing into {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True)
        pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        # With the root on the path, no folder of tests can stand in for the package that it mirrors.
        editable = ["--config-settings", "editable_mode=compat", "--editable", ".[test,lint]"]
        if subprocess.call([*pip, *editable], cwd=ROOT):
            sys.exit("error: the installation failed")
        installed.write_bytes(wanted)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install()
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    program = shutil.which(sys.argv[1])
    if program is None:
        sys.exit(f"error: there is no command '{sys.argv[1]}'")
    return subprocess.call([program, *sys.argv[2:]])


if __name__ == "__main__":
    sys.exit(main())
