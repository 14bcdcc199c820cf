"""The whole language, model words included, evaluated."""
