"""Puts documents and flagged checks into a desk, through its services."""

from itertools import cycle

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER
from storage.library.details import NO_DETAILS
from training.generate.world import World
from ui.services.parallel import check_all, in_threads


def add_path(desk, path, details=NO_DETAILS, **options):
    return desk.library.add_files(desk.library.gather([str(path)]), details, **options)


def upload(desk, name, data, details=NO_DETAILS, **options):
    file = File(name, data.encode() if isinstance(data, str) else data)
    return desk.library.add_files([file], details, **options)


def in_house_jargon(town, state="is on code amber"):
    evidence = Document.plain(f"The {town} lifeboat station {state}.", id="given-1")
    return Claim(f"The {town} lifeboat station is short of crew.", (evidence,))


def flag_by_a_house_rule(desk, corrected, confirmed=0):
    """A desk that knows what "code amber" means, and confirms what is plain."""
    world, states = World(3), cycle(["has too few crew", "has a full crew", "has a new slipway"])
    claims = [in_house_jargon(world.named("{t}")) for _ in range(corrected)]
    claims += [in_house_jargon(world.named("{t}"), next(states)) for _ in range(confirmed)]
    requests = [CheckRequest(claim.text, [claim.evidence[0].text]) for claim in claims]
    with in_threads(desk.checks) as submit:
        results = list(check_all(desk.checks, requests, submit))
    for number, result in enumerate(results):
        desk.reviews.flag(result.check_id, OWNER, Verdict.SUPPORTED if number < corrected else None)
    return results
