"""Trains and evaluates classifiers on labelled recordings."""
