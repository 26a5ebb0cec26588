"""Reads the links and tags of a social media post."""

import re

ADDRESS = re.compile(r"(?:https?://|pic\.twitter\.com/)\S+|\(@\w+\)")
TAG = re.compile(r"[#@](\w+)")
INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")


def searchable(text: str) -> str:
    """A post without its links, and with "#FloodRelief" as two words."""
    worded = TAG.sub(lambda tag: " " + INNER_CAPITAL.sub(" ", tag[1]), ADDRESS.sub(" ", text))
    return " ".join(worded.split()) or text
