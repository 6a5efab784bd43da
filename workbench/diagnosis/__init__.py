"""Findings, severity and trend alarms, with no training data."""
