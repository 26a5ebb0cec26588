"""A photo and flagged checks that several tests need."""

import random

from matplotlib import cbook
from PIL import Image

from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from training.generate.world import World
from ui.work import review
from ui.work.many import check_all, in_threads


def photo():
    """A portrait of a woman in uniform, which comes with matplotlib."""
    return Image.open(cbook.get_sample_data("grace_hopper.jpg")).convert("RGB")


def in_house_jargon(town):
    evidence = Document(id="given-1", text=f"The {town} lifeboat station is on code amber.")
    return Claim(f"The {town} lifeboat station is short of crew.", (evidence,))


def flag_by_a_house_rule(desk, count, at_random=False):
    """A desk that knows what "code amber" means, or else flags at random."""
    world, chooser = World(3), random.Random(0)
    claims = [in_house_jargon(world.named("{t}")) for _ in range(count)]
    with in_threads(desk) as submit:
        results = list(check_all(desk, claims, submit))
    for result in results:
        verdict = chooser.choice(list(Verdict)) if at_random else Verdict.SUPPORTED
        review.flag(desk, result.check_id, OWNER, verdict)
    return results
