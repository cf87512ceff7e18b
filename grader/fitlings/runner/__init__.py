"""Running untrusted code. `session` is the parent's side; `child/` is all that a child imports."""
