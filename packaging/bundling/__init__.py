"""What `packaging/build` runs. It uses the standard library alone, and runs on Debian or Ubuntu."""
