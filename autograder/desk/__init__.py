"""The marking desk: one question across the class, in a browser, served from here or packed for a marker."""
