"""What only a researcher runs: force plates' files, cohorts, classifiers and plots."""
