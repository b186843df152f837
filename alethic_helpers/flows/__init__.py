"""What each skill does next. Pure: no files, clock or randomness. Start at `run.py`."""
