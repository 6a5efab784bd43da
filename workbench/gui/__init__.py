"""The window, with one subpackage per workspace."""
