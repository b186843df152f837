"""Puts the pack where a host finds it, checks it, and takes it away again."""
