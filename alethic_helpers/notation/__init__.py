"""Markdown and its formulas, down to tokens and links. No mathematics is done here."""
