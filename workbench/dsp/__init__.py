"""Signal processing, as functions on arrays."""
