"""Measures mcpi through its service, beside its peers. scripts/bench runs it."""
