"""Puts documents and flagged checks into a desk, through its services."""

import random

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


def in_house_jargon(town):
    evidence = Document.plain(f"The {town} lifeboat station is on code amber.", id="given-1")
    return Claim(f"The {town} lifeboat station is short of crew.", (evidence,))


def flag_by_a_house_rule(desk, count, at_random=False):
    """A desk that knows what "code amber" means, or else flags at random."""
    world, chooser = World(3), random.Random(0)
    claims = [in_house_jargon(world.named("{t}")) for _ in range(count)]
    requests = [CheckRequest(claim.text, [claim.evidence[0].text]) for claim in claims]
    with in_threads(desk.checks) as submit:
        results = list(check_all(desk.checks, requests, submit))
    for result in results:
        verdict = chooser.choice(list(Verdict)) if at_random else Verdict.SUPPORTED
        desk.reviews.flag(result.check_id, OWNER, verdict)
    return results
