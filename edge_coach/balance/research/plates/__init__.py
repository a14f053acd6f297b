"""Reads the files of force plates and balance boards."""
