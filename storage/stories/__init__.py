"""Stories: their drafts, claims and documents."""
