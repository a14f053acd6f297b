"""Sends results to the clinic's own FHIR server."""
