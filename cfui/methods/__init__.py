"""What the app knows of each family of methods: a module or package with a `FAMILY`, which `registry` finds."""
