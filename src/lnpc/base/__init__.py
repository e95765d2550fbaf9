"""What every layer needs: array types, errors, threads, progress, files and wording."""

__version__ = "0.2.0"
