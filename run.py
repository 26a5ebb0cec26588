"""Sets factdesk up in .venv, then runs it. Needs only Python 3.11 to 3.14.

python run.py             open the desk
python run.py check ...   any factdesk command
python run.py test        run the tests
python run.py lint        run ruff, mypy and import-linter
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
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


def what_is_needed(python: "tuple[int, ...]", target: str, version: str) -> str:
    """What a system lacks for the wheels of PyTorch and ONNX Runtime, or "" if it lacks nothing.

    `target` is a system and a processor, and `version` is that of macOS or of glibc.
    """
    system, _, processor = target.lower().partition("-")
    release = tuple(int(number) for number in version.split(".")[:2] if number.isdigit())
    if not (3, 11) <= python <= (3, 14):
        return f"Python 3.11 to 3.14, and this is {python[0]}.{python[1]}"
    if system == "darwin" and processor != "arm64":
        return "Apple silicon, and this Python is for an Intel Mac"
    if system == "darwin":
        return "" if release >= (14,) else f"macOS 14 or later, and this is {version}"
    if system == "linux" and processor in ("x86_64", "aarch64"):
        return "" if release >= (2, 28) else "a Linux with glibc 2.28 or later"
    if target == "win-amd64":
        return ""
    return f"64-bit Linux, macOS, or x64 Python on Windows, and this is {target}"


def refuse_an_unsupported_system() -> None:
    """Exits with the reason, before pip downloads gigabytes and then fails."""
    target = sysconfig.get_platform() if os.name == "nt" else f"{sys.platform}-{platform.machine()}"
    library, libc = platform.libc_ver()
    version = platform.mac_ver()[0] or (libc if library == "glibc" else "")
    if needed := what_is_needed(sys.version_info[:2], target, version):
        sys.exit(f"factdesk needs {needed}. Nothing was installed.")


def run(program: str, *arguments: str, folder: "Path | None" = None) -> None:
    """Runs one of the environment's programs, and exits with its status if it fails."""
    if code := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(code)


def install(extra: str) -> None:
    """Installs factdesk once for each state of pyproject.toml, so later starts need no network."""
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    refuse_an_unsupported_system()
    print("Installing factdesk into .venv. This happens once.", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # An older wheel rather than a build: the newest OpenCV has none for macOS 14.
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--prefer-binary"]
    pip += ["-e", f".[{extra}]" if extra else "."]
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
    task, *rest = sys.argv[1:] or [""]
    if task in CHECKS:
        install(task)
        if task == "test":
            install_programs()
            if os.name == "nt":
                os.environ["PYTHONUTF8"] = "1"  # The tests write their files as UTF-8.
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
