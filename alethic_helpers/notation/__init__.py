"""Markdown, LaTeX sources and Word, down to tokens and links. No mathematics is done here."""
