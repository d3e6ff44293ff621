"""Plain HTTP routes. Each module here is found and loaded."""
