"""Whole tasks, from inputs to a run folder. The commands and batch jobs call these."""
