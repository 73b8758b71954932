"""Input data for `check` and `testcase`: from files, or made up."""
