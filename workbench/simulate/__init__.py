"""The motor simulator."""
