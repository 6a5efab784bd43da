"""Live sources, the ring buffer and the recorder."""
