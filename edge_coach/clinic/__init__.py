"""The therapist's side: the report, the USB stick and the FHIR server."""
