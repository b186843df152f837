"""The shapes of everything stored or printed. `schemas/` is generated from them."""
