"""Signs of copied work, for a person to look at. Nothing here changes a mark."""
