"""The installer's screen. It is worked with the two buttons, before the coach starts."""
