"""The Train workspace: fitting classifiers, and showing how they decide."""
