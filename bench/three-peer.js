// The peer for glTF: three.js draws a model under an environment, and every frame is read back.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";
import { checkIsSwiftShader } from "./webgl.js";

/**
 * @typedef {object} Setting
 * @property {string} model The URL of a glTF.
 * @property {string | null} [environment] The URL of an .hdr.
 * @property {[number, number]} size
 * @property {keyof typeof TONE_MAPS} toneMap
 * @property {boolean} [showsEnvironment] If not, the background is transparent.
 *
 * @typedef {object} Shot
 * @property {number[]} pose From the camera to the world, column by column.
 * @property {number[]} projection Likewise.
 * @property {number | null} [time] Seconds into the first animation; by default, at rest.
 */

const TONE_MAPS = {
  neutral: THREE.NeutralToneMapping,
  aces: THREE.ACESFilmicToneMapping,
  none: THREE.LinearToneMapping,
};

/** @param {Setting} setting */
export async function makeThree({ model, environment, size, toneMap, showsEnvironment }) {
  const [width, height] = size;
  const canvas = new OffscreenCanvas(width, height);
  const renderer = new THREE.WebGLRenderer({ canvas, alpha: true, antialias: false });
  const gl = renderer.getContext();
  checkIsSwiftShader(gl);
  renderer.toneMapping = TONE_MAPS[toneMap];

  const gltf = await new GLTFLoader().loadAsync(model);
  const scene = new THREE.Scene().add(gltf.scene);
  scene.traverse((part) => {
    part.frustumCulled = false; // a skin can leave its bounds at rest
    // glTF's unlit colours are to show as authored, but three.js tone-maps them by default.
    if (part instanceof THREE.Mesh) part.material.toneMapped = !part.material.isMeshBasicMaterial;
  });
  if (environment) {
    scene.environment = await new HDRLoader().loadAsync(environment);
    scene.environment.mapping = THREE.EquirectangularReflectionMapping;
    if (showsEnvironment) scene.background = scene.environment;
  }
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const camera = new THREE.PerspectiveCamera();
  const pixels = new Uint8Array(4 * width * height);

  return {
    /** @param {Shot[]} shots @returns {number} Milliseconds. */
    draw(shots) {
      const start = performance.now();
      for (const { pose, projection, time } of shots) {
        if (typeof time === "number") {
          mixer.clipAction(gltf.animations[0]).play();
          mixer.setTime(time);
        }
        const matrix = new THREE.Matrix4().fromArray(pose);
        matrix.decompose(camera.position, camera.quaternion, camera.scale);
        camera.projectionMatrix.fromArray(projection);
        renderer.render(scene, camera);
        gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      }
      return performance.now() - start;
    },
    /** RGBA, with the bottom row first. */
    pixels: () => pixels,
    release: () => renderer.forceContextLoss(),
  };
}
