"""Results that people can read: HTML, PDF, LaTeX and Word."""
