"""What a plot shows, what it should show, and the findings that come from comparing the two."""
