"""Ways in and out of a corpus: imports, exports and backups, one module per format."""
