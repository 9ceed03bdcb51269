"""Who is who: the roster, the groups, and which person each sender is."""
