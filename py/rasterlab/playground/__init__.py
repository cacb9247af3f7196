"""Everything that the page does except laying out controls and showing pixels.

`session.Session` ties a scene to the user's settings and camera. Only `browser` knows JavaScript.
"""
