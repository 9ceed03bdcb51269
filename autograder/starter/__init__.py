"""`clinreg new`: from a table and a formula, through a study and a plan, to a finished exercise."""
