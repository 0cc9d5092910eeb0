"""The engine as its callers see it: on this machine, or behind a URL."""
