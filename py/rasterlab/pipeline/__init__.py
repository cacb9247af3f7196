"""The pipeline, a module for each stage. `draw` runs the first two, and `picture` the rest:

    vertex      model space to clip space, and on to snapped screen positions
    clip        cut the triangles that cross the near plane, the far plane or the guard band
    setup       drop what can't be seen: outside the frustum, facing away, without area
    fill        the pixels that each triangle covers
    depth       keep the nearest at each pixel; `alpha` does so for surfaces with holes
    fragment    perspective-correct attributes there (`surface`, `normals` and `texture` feed it)
    lighting    Blinn-Phong, with `shadow` maps
    shade       one colour for each visible pixel; `ground` and `lines` add to it
    composite   blend transparent layers and anti-aliasing samples

Depth is settled before any shading, so a pixel is shaded once however many triangles cover it.
`reference` is the textbook rasterizer that all this must equal.

Stages are numpy functions of one array for each component. Those marked `@fused` loop with the
primitives of `rasterlab.fuser`, and run as WebAssembly where that is at hand. In shape comments,
V counts vertices, T triangles, I instances and N fragments.
"""
