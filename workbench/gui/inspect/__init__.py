"""The Inspect workspace: the answer first, and the evidence under it."""
