"""Whether a reformatted text still holds every formula of its original."""
