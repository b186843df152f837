"""The optional parts: what each is for, and how it is added. Standard library only, for `install.py`."""
