"""What every layer needs: array types, errors, threads, progress, files and wording."""
