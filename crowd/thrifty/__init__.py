"""The `thrifty` recipe: buy an answer only where it can change the outcome."""
