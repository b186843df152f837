"""Values at points, in exact or ball arithmetic: the search for a witness, and its check."""
