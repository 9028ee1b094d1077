"""Asking questions, leasing them as HITs, and turning answers into decisions."""
