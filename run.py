"""Sets factdesk up in .venv, then runs it. Needs only Python 3.11 or later.

python run.py             open the desk
python run.py check ...   any factdesk command
python run.py test        run the tests
python run.py lint        run ruff, mypy and import-linter
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
MEDIAWIKI, POSTGRESQL = Path("/usr/share/mediawiki"), Path("/usr/lib/postgresql")
CHECKS = {
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def run(program: str, *arguments: str, folder: Path | None = None) -> None:
    """Runs one of the environment's programs, and exits with its status if it fails."""
    if code := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(code)


def install(extra: str) -> None:
    """Installs factdesk once for each state of pyproject.toml, so later starts need no network."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing factdesk into .venv. This happens once.", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "-e", f".[{extra}]" if extra else "."]
    if code := subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit(code)
    stamp.write_text(wanted)


def install_programs() -> None:
    """Installs what the tests run, as root on Debian. Elsewhere a test without a server skips."""
    present = {
        "chromium": any(map(shutil.which, BROWSERS)),
        "mediawiki php-cli php-sqlite3": MEDIAWIKI.is_dir() and shutil.which("php"),
        "postgresql": any(POSTGRESQL.glob("*/bin/initdb")),
    }
    missing = [
        name for names, is_there in present.items() if not is_there for name in names.split()
    ]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing])
    if not any(map(shutil.which, BROWSERS)):
        run("playwright", "install", "chromium")


def main() -> None:
    """Sets up the environment, then runs the tests, the linters or factdesk."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("factdesk needs Python 3.11 or later.")
    task, *rest = sys.argv[1:] or [""]
    if task in CHECKS:
        install(task)
        if task == "test":
            install_programs()
        for command in CHECKS[task]:
            run(*command, *rest, folder=ROOT)
    else:
        install("")
        run("factdesk", *sys.argv[1:])


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
