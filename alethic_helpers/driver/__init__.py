"""Joins the pure flows to the sessions on disk: start, record, decide, end."""
