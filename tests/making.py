"""Files, mails and a photo that several tests need."""

import sys
from email.message import EmailMessage

from PIL import Image


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def mail_with(attachments, body="See the notes."):
    (mail := EmailMessage())["Subject"] = "Notes"
    mail.set_content(body)
    for name, content in attachments.items():
        mail.add_attachment(content, filename=name)
    return mail


def holders_of(home, trace):
    """The files of a data folder that hold a word, in any case, or some bytes."""
    trace = (trace.encode() if isinstance(trace, str) else trace).lower()
    files = [path for path in home.rglob("*") if path.is_file()]
    return [path for path in files if trace in path.read_bytes().lower()]


def photo():
    """A portrait of a woman in uniform, which comes with matplotlib."""
    from matplotlib import cbook

    return Image.open(cbook.get_sample_data("grace_hopper.jpg")).convert("RGB")


def is_private(path):
    """Whether only its owner may use it. On Windows the mode does not tell."""
    return sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
