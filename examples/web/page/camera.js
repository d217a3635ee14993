// A camera that orbits a target. It pans level and never looks up, so it stays above the floor.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { ROW } from "./engine.js";

/** A narrower picture is taken with a wider lens, so that a shot loses nothing at its sides. */
const SHOT_ASPECT = 1.25;

export class Camera extends THREE.PerspectiveCamera {
  /** How far off the first shot was: the scale of the scene. */
  reach = 1;
  /** @type {number | undefined} Of the car that it follows. */
  #heading;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    super(40);
    this.orbit = new OrbitControls(this, canvas);
    this.orbit.maxPolarAngle = 0.48 * Math.PI;
    this.orbit.screenSpacePanning = false;
  }

  /** @param {number} aspect */
  fit(aspect) {
    Object.assign(this, { aspect, zoom: Math.min(aspect / SHOT_ASPECT, 1) });
    this.updateProjectionMatrix();
  }

  /** @param {import("./sources.js").Shot} shot */
  frame({ eye, target }) {
    const reach = this.position.fromArray(eye).distanceTo(this.orbit.target.fromArray(target));
    Object.assign(this, { reach, near: reach / 100, far: 8 * reach });
    Object.assign(this.orbit, { minDistance: reach / 6, maxDistance: 3 * reach });
    this.#heading = undefined;
    this.orbit.update();
    this.updateProjectionMatrix();
  }

  /**
   * Keeps its place relative to a car, as seen from above.
   * @param {Float64Array} pose Of a car that faces along its own x, in a world whose up is y.
   */
  follow(pose) {
    const { target } = this.orbit;
    const turn = new THREE.Quaternion().fromArray(pose, ROW.turn);
    const ahead = new THREE.Vector3(1, 0, 0).applyQuaternion(turn);
    const heading = Math.atan2(ahead.x, ahead.z);
    this.position.sub(target).applyAxisAngle(this.up, heading - (this.#heading ?? heading));
    this.position.add(target.set(pose[ROW.at], target.y, pose[ROW.at + 2]));
    this.#heading = heading;
    this.lookAt(target);
  }

  /** @param {THREE.Vector2} spot From -1 to 1, rightwards and upwards. */
  ray(spot) {
    const caster = new THREE.Raycaster();
    this.updateMatrixWorld();
    caster.setFromCamera(spot, this);
    return caster.ray;
  }
}
