"""Pure comparison of answers with questions. Notebooks carry `forms` and `lookup` too."""
