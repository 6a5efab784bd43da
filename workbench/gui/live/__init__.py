"""The Live workspace: a source's signal as it arrives, recorded and classified."""
