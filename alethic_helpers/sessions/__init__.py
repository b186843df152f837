"""A session on disk: its folder, lock, event log, briefs and index. The only writer of state."""
