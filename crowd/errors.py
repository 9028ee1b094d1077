class Refusal(Exception):
    """A request that cannot be carried out. The message says why, and nothing has changed."""
