"""The expression language: text to trees, and back."""
