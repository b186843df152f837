"""The deterministic half of Alethic. Nothing is imported here: the hook loads this file on every tool call."""

__version__ = "0.1.0"
