"""The inputs and the peers of `everything.py`."""
