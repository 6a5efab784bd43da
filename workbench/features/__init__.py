"""Features of windows of signal, as scikit-learn transformers."""
