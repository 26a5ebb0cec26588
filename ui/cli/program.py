"""What each command is given."""

import getpass
from collections.abc import Callable
from dataclasses import dataclass

from typer import Context, echo

from engine.domain.settings import Settings
from engine.loading import Models
from storage.accounts import OWNER, Person
from storage.library.outcomes import counted
from storage.model_versions import ModelVersions
from ui.services.bundle import Services


@dataclass(frozen=True)
class Program:
    """The settings and models, and the services, which open the data only when first asked for.

    `build` makes services from other settings, for a cluster's workers.
    """

    settings: Settings
    models: Models
    versions: ModelVersions
    services: Callable[[], Services]
    build: Callable[[Settings, Models], Services]


def program_of(context: Context) -> Program:
    """Returns what app.py gave the command line."""
    program: Program = context.obj
    return program


def services_of(context: Context) -> Services:
    """Returns the services, and opens the data on first use."""
    return program_of(context).services()


def read_library_again(context: Context) -> None:
    """Has improved parsers read the stored files, for a command that relies on their text."""
    library = services_of(context).library
    library.read_again(program_of(context).models.report)
    if waiting := library.outdated():
        left = f"Still to be read again: {counted(waiting, 'document')}."
        echo(f"{left} Until then, checks use the earlier text.", err=True)


def operator(context: Context) -> Person:
    """Returns whoever runs the command. On a shared desk they go by their login's name."""
    is_shared = services_of(context).accounts.all()
    return Person(getpass.getuser(), is_admin=True) if is_shared else OWNER
