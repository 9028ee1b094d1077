"""Gold, qualification, survival and flags."""
