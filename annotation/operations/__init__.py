"""Running an installation: locks between processes, signs of life, backups."""
