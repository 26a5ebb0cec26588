"""Files, mails, a photo and flagged checks that several tests need."""

import random
from email.message import EmailMessage

from matplotlib import cbook
from PIL import Image

from engine.readers.files import File
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.library.details import NO_DETAILS
from storage.library.plans import Item
from training.generate.world import World
from ui.work import review
from ui.work.intake import add_items, gather
from ui.work.many import check_all, in_threads


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def add_path(desk, path, details=NO_DETAILS, **options):
    return add_items(desk, gather(desk, [str(path)]), details, **options)


def upload(desk, name, data, details=NO_DETAILS, **options):
    file = File(name, data.encode() if isinstance(data, str) else data)
    return add_items(desk, [Item(file)], details, **options)


def mail_with(attachments, body="See the notes."):
    (mail := EmailMessage())["Subject"] = "Notes"
    mail.set_content(body)
    for name, content in attachments.items():
        mail.add_attachment(content, filename=name)
    return mail


def holders_of(desk, trace):
    """The files of the data folder that hold a word, in any case, or some bytes."""
    trace = (trace.encode() if isinstance(trace, str) else trace).lower()
    files = [path for path in desk.home.rglob("*") if path.is_file()]
    return [path for path in files if trace in path.read_bytes().lower()]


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
