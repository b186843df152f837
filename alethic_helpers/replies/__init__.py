"""Reads what the roles write: verdicts, reviews, drafts and plans."""
