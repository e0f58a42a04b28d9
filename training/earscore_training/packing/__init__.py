"""Turns the data sets and sample banks into a pack, which is all that training reads."""
