"""Training the block classifier, and measuring it."""
