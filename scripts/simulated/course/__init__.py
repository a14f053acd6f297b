"""A simulated patient who lives through daily visits of the real coach. See scripts/simulate-course."""
