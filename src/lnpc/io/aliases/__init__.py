"""Alias files: names that belong to one gene."""
