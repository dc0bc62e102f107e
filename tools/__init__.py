"""Upkeep of the committed results. Not part of the installed package."""
