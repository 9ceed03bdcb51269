"""What a notebook leaves in its saved outputs for the grader. docs/record.md describes it."""
