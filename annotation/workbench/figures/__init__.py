"""The figures that managers see, kept so that a page never reads all the answers."""
