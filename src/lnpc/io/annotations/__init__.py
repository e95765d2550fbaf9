"""Annotation formats. The other inputs' proteins let those without a standard tell proteins from terms."""
