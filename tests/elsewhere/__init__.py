"""Runs that need large downloads, and so are not among the usual tests. See `__main__.py`."""
