"""Concordances of the corpus: sentences, samples, frequencies and collocates."""
