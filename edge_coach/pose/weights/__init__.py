"""Third-party model files: fetched by manifest, checked and cached."""
