"""What a student reads: a module or a package for each family of methods."""
