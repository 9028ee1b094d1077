"""The three tasks of Saurí and Pustejovsky (2009), as a kind of project."""
