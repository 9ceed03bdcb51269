"""From a notebook as a student saved it to one with exactly the released cells, losing none of the work."""
