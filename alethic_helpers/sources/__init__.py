"""The files that users hand in, as Markdown with formulas. `read.read_source` is the way in."""
