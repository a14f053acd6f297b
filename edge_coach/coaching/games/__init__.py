"""Three games and the reach test, all played in the mirror with the weak hand."""
