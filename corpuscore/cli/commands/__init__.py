"""Commands that do more than one call. Each module here is found and loaded."""
