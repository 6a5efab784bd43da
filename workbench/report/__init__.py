"""PDF pages, drawn from the same plots as the window."""
