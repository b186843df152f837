"""Reads problem sets and graded proofs from CSV, Excel, JSONL and Markdown."""
