"""The history of each machine, in SQLite."""
