"""The largest inputs that rasterlab accepts. Anything past these is refused before work starts."""

MAX_FILE_BYTES = 1 << 30
MAX_ZIP_BYTES = 1 << 30
"""The unpacked size of everything in one zip."""
MAX_ZIP_ENTRIES = 10_000
MAX_TRIANGLES = 20_000_000
"""In one mesh, and in one picture with every instance counted. Also the limit for points."""
MAX_VERTICES = 3 * MAX_TRIANGLES
"""In one picture, with every instance counted."""
MAX_INSTANCES = 2_000_000
"""Copies of meshes in one file."""
MAX_OBJ_PARTS = 10_000
"""An OBJ file that names more is kept as one part, with a warning."""
MAX_MORPHED_VERTICES = 100_000_000
"""In one file: each mesh's vertices times its morph targets."""
MAX_TEXTURE_SIDE = 16_384
MAX_TEXELS = 1 << 29
"""In all the textures of one file together."""
MAX_IMAGE_SIDE = 16_384
MAX_IMAGE_PIXELS = 8192 * 8192
