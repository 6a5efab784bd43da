"""Tests mirror the package; benchmarks are in `tests.benchmarks`."""
