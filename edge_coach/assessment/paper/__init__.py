"""The Virtual Coach paper's two classifiers, kept to compare ours with."""
