// The camera, the light and the picture. The stage is turned so that a world's up is the screen's.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Batches } from "./batches.js";
import { MOTION, ROW, bodies, settings } from "./engine.js";

/** @typedef {import("./engine.js").World} World */
/** @typedef {import("./engine.js").Triple} Triple */

const SKY = 0x1b2230;

export class View {
  #renderer;
  #orbit;
  #camera = new THREE.PerspectiveCamera(40);
  #scene = new THREE.Scene();
  #stage = new Batches();
  #sun = new THREE.DirectionalLight(0xffffff, 2.2);
  #rim = new THREE.Mesh(
    new THREE.TorusGeometry(1, 0.004, 4, 128),
    new THREE.MeshBasicMaterial({ color: 0x8793a8 }),
  );
  /** How far off the first view was, which sets the size of what is thrown. */
  #distance = 1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} changed Called when the picture is out of date.
   */
  constructor(canvas, changed) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.add(this.#stage.add(this.#rim), this.#sun, this.#sun.target);
    this.#scene.add(new THREE.HemisphereLight(0xdde8ff, 0x50463c, 1.4));
    this.#orbit = new OrbitControls(this.#camera, canvas);
    this.#orbit.addEventListener("change", changed);
    new ResizeObserver(() => {
      this.#renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.#camera.aspect = canvas.clientWidth / canvas.clientHeight;
      this.#camera.updateProjectionMatrix();
      changed();
    }).observe(canvas);
  }

  /**
   * Sets the stage for a new world. With no `shot`, the camera takes in all that can move.
   * @param {World} world
   * @param {{eye: Triple, target: Triple}} [shot]
   */
  frame(world, shot) {
    const { planar, gravity } = settings(world);
    const up = new THREE.Vector3().fromArray(gravity).negate();
    if (up.lengthSq() === 0) up.set(0, planar ? 0 : 1, planar ? 1 : 0);
    this.#stage.quaternion.setFromUnitVectors(up.normalize(), THREE.Object3D.DEFAULT_UP);
    this.#stage.updateMatrixWorld();
    const { eye, target } = shot ?? this.#overview(world);
    this.#orbit.target.fromArray(target);
    const distance = this.#camera.position.fromArray(eye).distanceTo(this.#orbit.target);
    this.#distance = distance;
    this.#orbit.maxDistance = 3 * distance;
    this.#orbit.update();
    Object.assign(this.#camera, { near: distance / 100, far: 8 * distance });
    this.#camera.updateProjectionMatrix();
    this.#scene.fog = new THREE.Fog(SKY, 1.5 * distance, 6 * distance);
    this.#light(distance);
  }

  /** @param {World} world */
  #overview(world) {
    const rows = bodies(world);
    const box = new THREE.Box3();
    for (let row = 0; row < rows.length; row += ROW.size) {
      if (rows[row + ROW.motion] === MOTION.static) continue;
      box.expandByPoint(
        this.#stage.localToWorld(new THREE.Vector3().fromArray(rows, row + ROW.at)),
      );
    }
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const back = new THREE.Vector3(0.3, 0.5, 1).setLength(2.5 * Math.max(radius, 0) + 8);
    return { eye: back.add(center).toArray(), target: center.toArray() };
  }

  /** @param {number} reach */
  #light(reach) {
    const { shadow, target, position } = this.#sun;
    target.position.copy(this.#orbit.target);
    position.set(-0.5, 1, 0.6).setLength(reach).add(target.position);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    Object.assign(shadow.camera, { near: -reach, far: 3 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 600;
  }

  /** @param {World} world */
  draw(world) {
    const { radius, center } = settings(world);
    this.#rim.visible = radius > 0;
    this.#rim.position.fromArray(center);
    this.#rim.scale.setScalar(radius || 1);
    this.#stage.show(bodies(world));
    this.#renderer.render(this.#scene, this.#camera);
  }

  /**
   * A throw at the pointer, in the world's frame. Nothing can enter a planar world from outside
   * its plane, so there it starts under the pointer and heads for the middle.
   * @param {World} world
   * @param {MouseEvent} pointer
   */
  aim(world, { offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    const spot = new THREE.Vector2(offsetX / clientWidth - 0.5, 0.5 - offsetY / clientHeight);
    const caster = new THREE.Raycaster();
    caster.setFromCamera(spot.multiplyScalar(2), this.#camera);
    const ray = caster.ray.applyMatrix4(this.#stage.matrixWorld.clone().invert());
    const at = ray.at(this.#distance / 4, new THREE.Vector3());
    const { planar, center } = settings(world);
    if (planar) {
      if (!ray.intersectPlane(new THREE.Plane(new THREE.Vector3(0, 0, 1)), at)) return undefined;
      ray.direction.fromArray(center).sub(at.setZ(0)).setZ(0);
    }
    const velocity = ray.direction.setLength(planar ? 25 : 1.8 * this.#distance);
    return { at: at.toArray(), velocity: velocity.toArray(), radius: this.#distance / 45 };
  }
}
