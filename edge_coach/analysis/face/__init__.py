"""Measures a face in a video, and groups a cohort's measurements."""
