"""Full-text search: words, their index, queries and ranking."""
