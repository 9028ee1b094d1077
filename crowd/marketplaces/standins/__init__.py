"""Local servers that behave as the marketplaces are documented to, with made-up money."""
