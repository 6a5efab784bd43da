"""Motor Workbench: what is wrong with a motor, and why."""

__version__ = "0.1.0"
