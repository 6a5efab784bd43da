"""Opening, importing, exporting and downloading files, and the editor for recording tables."""
