"""What nobody has to read: the tuning behind the names that the methods call."""
