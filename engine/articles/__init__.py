"""Finding the claims in a draft or a speech."""
