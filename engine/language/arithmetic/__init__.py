"""Works out what a claim says from the figures and dates in running text."""
