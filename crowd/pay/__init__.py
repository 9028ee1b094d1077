"""What work earns, the budget that covers it, and paying it out."""
