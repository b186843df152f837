"""Looks for certificates. Nothing here is trusted: the kernel checks each step, and then the whole again."""
