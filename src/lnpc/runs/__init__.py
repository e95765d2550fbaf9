"""The run folder: its one writer and its one reader. docs/outputs.md describes the format."""
