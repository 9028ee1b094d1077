"""What needs a manager's attention, and telling them of it."""
