"""What `packaging/smoke` runs."""
