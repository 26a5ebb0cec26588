"""The check itself: from a claim to a verdict with its trail."""
