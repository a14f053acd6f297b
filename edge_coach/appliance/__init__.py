"""The installer's side: provisioning, the installer's screens, the self-test, updates and the wipe."""
