"""Turns a link, its premises and its conditions into one statement."""
