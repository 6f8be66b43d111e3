"""Turns a results folder into tables, figures and pages. Nothing here reads anything else."""
