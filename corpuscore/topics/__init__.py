"""Topical sections of sites, and the third parties on them."""
