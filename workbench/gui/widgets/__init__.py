"""Widgets that the workspaces share, so that they look and behave alike."""
