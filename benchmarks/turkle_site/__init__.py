"""The least that Turkle needs to run: its wheel has the app, but no site."""
