"""Clean text, annotation, search and concordances. Importing the package loads none of them."""
