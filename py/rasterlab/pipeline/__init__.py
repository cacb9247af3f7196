"""The pipeline. Start at `render.py`, which calls the stages in order:

    vertex      model space to clip space, and on to snapped positions on the screen
    clip        drop the primitives that can't be seen, and cut those that cross a plane
    setup       for each that is left, the planes that give a pixel's place in it
    rasterize   which primitives each sample sees
    shade       their colours, in linear light
    blend       see-through fragments over opaque ones
    resolve     samples to pixels, and linear light to sRGB bytes

Each is a function from plain records to plain records; the other modules are their parts.
`reference.py` is the same pipeline in a few plain loops, and the best place to begin.

Stages are numpy with one array for each component. Functions marked `@fused` loop with the
primitives of `rasterlab.fuser`, and are compiled where that is possible. In shape comments, V
counts vertices, T triangles, P primitives, S those that may be seen, I instances and N fragments.
"""
