"""The work that a running desk does behind its pages."""

import logging

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from ui.services.bundle import Services


def read_library_again(services: Services, report: Report) -> None:
    """Reads the outdated documents again. A failure leaves them as they are, for the next start."""
    try:
        if services.library.outdated():
            services.checks.checker()  # The first check must not wait for this work.
            services.library.read_again(report, wait=True)
    except FactdeskError as error:
        logging.error("The stored files could not be read again. %s", error)
