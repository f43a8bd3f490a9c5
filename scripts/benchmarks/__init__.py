"""The benchmark suites. Each module has CASES, which maps a name to a function of a Bench."""
