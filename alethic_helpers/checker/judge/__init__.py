"""Gives each link its verdict: which statements to put to the theories, and what to make of the answers."""
