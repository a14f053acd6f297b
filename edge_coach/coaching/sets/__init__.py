"""The sets of an exercise in the mirror, run by the Virtual Coach paper's state table."""
