"""Checks the displayed steps of a document with no model. docs/checker.md has a map."""
