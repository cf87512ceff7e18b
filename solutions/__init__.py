"""Makes the course a package, so that it is installed and `fitlings init` can copy it."""
