"""Ways to see into the pipeline. They read a frame's own tables and call its own stages.

views        what each stage produced, as a picture
outside      the camera's frustum, seen from beside it
fragments    every fragment that competes for a pixel, winners and losers
inspector    all the numbers behind one pixel; `tables` words them
slow_motion  the reference rasterizer, a step at a time
user_code    running typed code: a time limit for its loops, and its printing
live_shader  the editor's shader

`Teaching`, in `playground/lesson.py`, ties these to the session.
"""
