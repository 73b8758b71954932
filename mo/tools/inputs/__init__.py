"""Input data for `check` and `testcase`: from files, or generated."""
