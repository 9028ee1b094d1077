"""A simulated crowd, which works through the same dispatch and submit code as people do."""
