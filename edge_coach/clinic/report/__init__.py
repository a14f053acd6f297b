"""The therapist's page: one HTML file that is the report, the plan form and the clinic's page."""
