"""Modal dependency trees: documents, strengths, formats and scores."""
