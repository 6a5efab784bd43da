"""Classifiers, validation and model files."""
