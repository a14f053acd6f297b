"""What the patient does in a visit. Exercises and check-ups follow one protocol, `Activity`."""
