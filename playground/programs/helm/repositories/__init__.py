"""Chart repositories. None is on a network: see `sources.py`."""
