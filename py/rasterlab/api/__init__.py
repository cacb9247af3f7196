"""`rl.render` and `Frame`: check the arguments, open paths, call the pipeline and the effects."""
