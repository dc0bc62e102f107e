"""Reads users' tables, arrays and image folders. `paths.read_path` is the way in."""
