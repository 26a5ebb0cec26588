"""The online sources, by name. A new one needs its file, and its place in the list here.

Every command imports this, so a source's file imports the client only for its annotations.
"""

from engine.sources import google, mediawiki, searxng

SOURCES = {source.name: source for source in (mediawiki.SOURCE, searxng.SOURCE, google.SOURCE)}
