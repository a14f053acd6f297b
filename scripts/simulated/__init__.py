"""A simulated patient, clinic, card and server, which the tests and the benchmarks share."""
