"""One folder for each kind of mathematics. `registry` lists them."""
