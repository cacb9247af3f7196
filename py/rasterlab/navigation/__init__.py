"""From the user's hand to a camera, for the playground and for notebooks alike.

`pointers.js` gathers a browser's events, `gestures` reads them, and `steering` moves the viewpoint.
"""
