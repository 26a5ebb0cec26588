"""Training and evaluation of the adapters and reasoners."""
