"""How results look: their wording, HTML and sheets. The interfaces and the exports share it."""
