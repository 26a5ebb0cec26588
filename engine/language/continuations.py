"""The words with which a table's title says that it goes on from an earlier page."""

import re

from engine.language.table_words import CONTINUED

# "Table 2 (cont.)" and "Continued from page 4", but not "Continued growth".
SAYS_CONTINUED = re.compile(rf"{CONTINUED.pattern}\W*(?:$|(?:from|on|overleaf)\b)", re.I)
