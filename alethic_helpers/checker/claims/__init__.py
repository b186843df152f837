"""The claims file: its declarations, its reasons, and the order that they give. No mathematics is read here."""
