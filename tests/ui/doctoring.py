"""Asks the doctor about a desk that a test has open."""

from engine.domain.settings import Settings
from ui.services.doctor import Doctor


def faults(desk):
    """What `factdesk doctor` finds wrong."""
    settings = Settings(home=desk.database.home, database_url=desk.database.url)
    findings = Doctor(settings, desk.versions, lambda: desk).examine()
    return [said for is_well, said in findings if not is_well]
