"""The conversation around the activities. A stage is a generator: it yields one scene a step."""
