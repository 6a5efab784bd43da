"""One reader per file format, and recording tables."""
