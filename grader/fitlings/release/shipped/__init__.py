"""Code that runs away from the course folder: in a notebook's kernel, or on Gradescope."""
