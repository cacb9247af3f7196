"""What is built from the stages: shadows, the ground, backdrops, wireframes and vertex shaders."""
