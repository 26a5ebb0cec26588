"""What the parsers of Word, web pages, slides and text share, and the parts of each."""
