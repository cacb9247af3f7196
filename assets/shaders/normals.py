# x, y and z of the normal as red, green and blue.
def fragment(f):
    return f.normal * 0.5 + 0.5
