"""The pages and the command line. No checking logic."""
