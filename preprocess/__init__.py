"""From text to syntax, and from syntax to candidate events and conceivers."""
