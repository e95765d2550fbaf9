"""The data model: proteins, their labels and their evidence."""
