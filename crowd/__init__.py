"""The crowd engine: questions with options, workers, quality and pay."""
