"""Recruiting and paying workers on Prolific and MTurk. They supply seats and move money."""
