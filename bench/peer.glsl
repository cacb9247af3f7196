// rasterlab's default lighting for the OpenGL peers. versus.py puts the version and #defines first.
precision highp float;
uniform mat4 world_to_clip;
uniform vec3 eye, to_key, to_fill, key_color, fill_color, base_color;

vec3 to_linear(vec3 c) {
  vec3 curve = (((-0.1167898 * c + 0.5265107) * c + 0.5603716) * c + 0.0284043) * c + 0.0010463;
  return mix(curve, c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 c) {
  vec3 root = sqrt(c);
  vec3 curve = -0.076901 + 0.2980963 * sqrt(root) + 0.8337671 * root - 0.0553218 * c;
  return mix(curve, c * 12.92, lessThan(c, vec3(0.0031308)));
}

vec3 diffuse(vec3 color, vec3 n) {
  vec3 light = key_color * max(dot(n, to_key), 0.0) + fill_color * max(dot(n, to_fill), 0.0);
  return to_linear(color) * (AMBIENT + light);
}

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
#define VARYING out
#else
#define VARYING in
out vec4 pixel;
#endif

#if defined(FLAT_PER_VERTEX)
flat VARYING vec3 face_color;
#elif defined(FLAT_PER_PIXEL)
VARYING vec3 position;
#else
VARYING vec3 position, normal;
#ifdef TEXTURED
VARYING vec2 uv;
uniform sampler2D image;
#define COLOR texture(image, uv).rgb
#else
#define COLOR base_color
#endif
#endif

#ifdef VERTEX
void main() {
  gl_Position = world_to_clip * vec4(a_position, 1.0);
#if defined(FLAT_PER_VERTEX)
  face_color = to_srgb(diffuse(base_color, faceforward(a_normal, a_position - eye, a_normal)));
#elif defined(FLAT_PER_PIXEL)
  position = a_position;
#else
  position = a_position, normal = a_normal;
#ifdef TEXTURED
  uv = a_uv;
#endif
#endif
}
#else
void main() {
#if defined(FLAT_PER_VERTEX)
  pixel = vec4(face_color, 1.0);
#elif defined(FLAT_PER_PIXEL)
  pixel = vec4(to_srgb(diffuse(base_color, normalize(cross(dFdx(position), dFdy(position))))), 1.0);
#else
  vec3 n = normalize(gl_FrontFacing ? normal : -normal);
  float highlight = pow(max(dot(n, normalize(to_key + normalize(eye - position))), 0.0), SHININESS);
  vec3 shine = key_color * (dot(n, to_key) > 0.0 ? SPECULAR * highlight : 0.0);
  pixel = vec4(to_srgb(diffuse(COLOR, n) + shine), 1.0);
#endif
}
#endif
