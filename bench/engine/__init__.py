"""Cells into outcomes: planning, jobs, tuning, recording and workers."""
