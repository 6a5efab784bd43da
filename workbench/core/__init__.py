"""Recordings, units, bearings, machines and errors: the words that every other package shares."""
