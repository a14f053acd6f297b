"""Readers of researchers' files: tables, keypoints and OpenPose folders."""
