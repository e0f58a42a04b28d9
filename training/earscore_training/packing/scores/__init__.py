"""The score collections, read into one form."""
