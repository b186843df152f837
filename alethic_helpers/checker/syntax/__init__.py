"""From tokens to terms: the declared names, the grammar, and units. Theories add their own notation."""
