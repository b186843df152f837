"""A long work as parts: where it is cut, what each role is shown, and what an edit leaves as it was."""
