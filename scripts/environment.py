"""Makes the checkout's virtual environment, using the standard library alone.

python scripts/environment.py [EXTRA...]
"""

import hashlib
import os
import subprocess
import sys
from compileall import compile_dir
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MIN_PYTHON = (3, 11)


def run(*command, **options):
    """Runs a command, and ends this script with its exit code if it fails. The command has said why."""
    try:
        code = subprocess.call([str(word) for word in command], **options)
    except KeyboardInterrupt:
        code = 130
    if code:
        sys.exit(code)


def install(venv, *requirements, recipe=b""):
    """Installs the requirements in `venv`, and returns its Python.

    It is quick unless they or their `recipe` have changed.
    """
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = venv / f"installed-{hashlib.sha256(repr(requirements).encode() + recipe).hexdigest()[:12]}"
    if not (stamp.exists() and python.exists()):
        print(f"Installing into {venv}. The first time takes a minute or two.", file=sys.stderr)
        if not (python.exists() and any(python.parent.glob("pip*"))):
            run(sys.executable, "-m", "venv", venv)
        pip = [python, "-m", "pip", "--disable-pip-version-check"]
        lazily = [] if sys.dont_write_bytecode else ["--no-compile"]  # or every start would compile again
        run(*pip, "install", "--prefer-binary", *lazily, *requirements, stdout=sys.stderr)
        stamp.touch()
    return python


def install_project(*extras):
    if sys.version_info < MIN_PYTHON:
        sys.exit(f"Edge Coach needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    recipe = (ROOT / "setup.cfg").read_bytes()
    python = install(ROOT / ".venv", "--quiet", "--editable", project, recipe=recipe)
    compile_dir(ROOT / "edge_coach", quiet=2)  # pip leaves an editable package alone
    return python


def project_python():
    """Returns this Python if the project is installed in it, or else the checkout's own."""
    return Path(sys.executable) if find_spec("edge_coach") else install_project()


def enter(*extras):
    """Starts this script again in the checkout's environment, unless the project is installed here."""
    if not find_spec("edge_coach"):
        python = install_project(*extras)
        os.execv(python, [python, *sys.argv])


if __name__ == "__main__":
    install_project(*sys.argv[1:])
