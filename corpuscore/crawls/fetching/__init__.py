"""Getting URLs politely, for every corpus of a server at once. Opens no database."""
