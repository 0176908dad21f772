"""Each module has `forms(task)`, which gives the ways to write one contender."""
