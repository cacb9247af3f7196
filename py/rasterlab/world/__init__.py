"""What there is to draw: meshes, materials, lights and cameras. Data, and no drawing."""
