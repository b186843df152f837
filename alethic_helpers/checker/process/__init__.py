"""The process that does the mathematics, and the one that watches over it."""
