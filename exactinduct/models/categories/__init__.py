"""K categories."""
