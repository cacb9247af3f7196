// The WebGL2 peer: draws what versus.py describes, and reads every frame back.

/**
 * @typedef {object} Program
 * @property {string} vertex
 * @property {string} fragment
 * @property {Float32Array} vertices Position, normal and uv.
 * @property {Uint32Array} indices
 * @property {Uint8Array} [texels]
 * @property {[number, number]} textureSize
 * @property {boolean} hasMipmaps
 * @property {boolean} cull
 */

/** @param {WebGL2RenderingContext} gl @param {Program} program */
function upload(gl, program) {
  const linked = gl.createProgram();
  const stages = { [gl.VERTEX_SHADER]: program.vertex, [gl.FRAGMENT_SHADER]: program.fragment };
  for (const [stage, source] of Object.entries(stages)) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(Number(stage)));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) {
      throw new Error(String(gl.getShaderInfoLog(shader)));
    }
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  gl.useProgram(linked);

  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, program.vertices, gl.STATIC_DRAW);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, program.indices, gl.STATIC_DRAW);
  [3, 3, 2].forEach((size, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 32, 12 * location);
  });

  if (program.texels) {
    const { TEXTURE_2D, RGBA } = gl;
    const [width, height] = program.textureSize;
    gl.bindTexture(TEXTURE_2D, gl.createTexture());
    gl.texImage2D(TEXTURE_2D, 0, RGBA, width, height, 0, RGBA, gl.UNSIGNED_BYTE, program.texels);
    if (program.hasMipmaps) gl.generateMipmap(TEXTURE_2D);
    const filter = program.hasMipmaps ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR;
    gl.texParameteri(TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  }
  return linked;
}

/** @param {WebGLRenderingContext | WebGL2RenderingContext} gl */
export function checkIsSwiftShader(gl) {
  const about = gl.getExtension("WEBGL_debug_renderer_info");
  const renderer = about && gl.getParameter(about.UNMASKED_RENDERER_WEBGL);
  if (!/SwiftShader/.test(renderer)) throw new Error(`wanted SwiftShader, got ${renderer}`);
}

/** @param {Program} program */
export function makePeer(program) {
  const canvas = new OffscreenCanvas(1, 1);
  const gl = /** @type {WebGL2RenderingContext} */ (
    canvas.getContext("webgl2", { antialias: false })
  );
  checkIsSwiftShader(gl);
  const linked = upload(gl, program);
  gl.enable(gl.DEPTH_TEST);
  if (program.cull) gl.enable(gl.CULL_FACE);
  gl.clearColor(0x16 / 255, 0x18 / 255, 0x1d / 255, 1);
  let pixels = new Uint8Array();

  return {
    /** @param {number} width @param {number} height */
    resize(width, height) {
      Object.assign(canvas, { width, height });
      gl.viewport(0, 0, width, height);
      pixels = new Uint8Array(4 * width * height);
    },
    /** @param {Record<string, number[]>[]} frames @returns {number} Milliseconds. */
    draw(frames) {
      const places = Object.keys(frames[0]).map((name) => ({
        name,
        place: gl.getUniformLocation(linked, name),
      }));
      const start = performance.now();
      for (const frame of frames) {
        for (const { name, place } of places) {
          if (frame[name].length === 16) gl.uniformMatrix4fv(place, false, frame[name]);
          else gl.uniform3fv(place, frame[name]);
        }
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
        gl.drawElements(gl.TRIANGLES, program.indices.length, gl.UNSIGNED_INT, 0);
        gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      }
      return performance.now() - start;
    },
    pixels: () => pixels,
    release: () => gl.getExtension("WEBGL_lose_context")?.loseContext(),
  };
}
