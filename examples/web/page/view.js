// The light and the picture. The stage is turned so that a world's up is the screen's.
import * as THREE from "three";
import { heldPoint } from "./aim.js";
import { Batches } from "./batches.js";
import { Camera } from "./camera.js";
import * as zoe from "./engine.js";
import { Lines, Wheels } from "./fittings.js";
import { GHOST_MATERIALS, MATERIALS, byEffort, ghostly, plain, reachedOnly } from "./paints.js";
import { Skins } from "./skins.js";

const { MOTION, ROW, SUBSTANCE } = zoe;
const SKY = 0x1b2230;

/** @param {HTMLCanvasElement} canvas */
function rendererFor(canvas) {
  const context = canvas.getContext("webgl2", { alpha: false });
  if (!context)
    throw new Error("This browser has no WebGL 2, or has it turned off, so nothing can be drawn.");
  const renderer = new THREE.WebGLRenderer({ canvas, context });
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.shadowMap.enabled = true;
  return renderer;
}

export class View {
  #renderer;
  #scene = new THREE.Scene();
  #stage = new THREE.Group();
  #bodies = new Batches(MATERIALS);
  #ghosts = new Batches(GHOST_MATERIALS);
  #skins = new Skins(MATERIALS[SUBSTANCE.soft]);
  #ghostSkins = new Skins(GHOST_MATERIALS[SUBSTANCE.soft]);
  #wheels = new Wheels();
  #joints = new Lines(0xff5ce1);
  #tether = new Lines(0xffffff);
  #sun = new THREE.DirectionalLight(0xffffff, 2.2);
  #rim = new THREE.Mesh(
    new THREE.TorusGeometry(1, 0.004, 4, 128),
    new THREE.MeshBasicMaterial({ color: 0x8793a8 }),
  );

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} changed Called when the picture is out of date.
   */
  constructor(canvas, changed) {
    this.#renderer = rendererFor(canvas);
    this.camera = new Camera(canvas);
    this.#sun.castShadow = true;
    this.#stage.add(this.#bodies, this.#ghosts, this.#skins, this.#ghostSkins);
    this.#stage.add(this.#wheels, this.#joints, this.#tether, this.#rim);
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.add(this.#stage, this.#sun, this.#sun.target);
    this.#scene.add(new THREE.HemisphereLight(0xdde8ff, 0x50463c, 1.4));
    // A small picture has no use for a large map of shadows.
    const pixels = Math.max(screen.width, screen.height) * this.#renderer.getPixelRatio();
    this.#sun.shadow.mapSize.setScalar(Math.min(THREE.MathUtils.ceilPowerOfTwo(pixels), 2048));
    this.camera.orbit.addEventListener("change", changed);
    canvas.addEventListener("webglcontextrestored", changed);
    new ResizeObserver(() => {
      this.#renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.camera.fit(canvas.clientWidth / canvas.clientHeight);
      changed();
    }).observe(canvas);
  }

  /**
   * Sets the stage for a new world. With no `shot`, the camera takes in all that can move.
   * @param {zoe.World} world
   * @param {import("./sources.js").Shot} [shot]
   */
  frame(world, shot) {
    const { planar, gravity } = zoe.settings(world);
    const up = new THREE.Vector3().fromArray(gravity).negate();
    if (up.lengthSq() === 0) up.set(0, planar ? 0 : 1, planar ? 1 : 0);
    this.#stage.quaternion.setFromUnitVectors(up.normalize(), THREE.Object3D.DEFAULT_UP);
    this.#stage.updateMatrixWorld();
    this.camera.frame(shot ?? this.#overview(world));
    this.#scene.fog = new THREE.Fog(SKY, 1.5 * this.camera.reach, 6 * this.camera.reach);
  }

  /** @param {zoe.World} world */
  #overview(world) {
    const rows = zoe.bodies(world);
    const [moving, still] = [new THREE.Box3(), new THREE.Box3()];
    for (let row = 0; row < rows.length; row += ROW.size) {
      const box = rows[row + ROW.motion] === MOTION.static ? still : moving;
      const at = new THREE.Vector3().fromArray(rows, row + ROW.at);
      box.expandByPoint(this.#stage.localToWorld(at));
    }
    const { center, radius } = (moving.isEmpty() ? still : moving).getBoundingSphere(
      new THREE.Sphere(),
    );
    const back = new THREE.Vector3(0.3, 0.5, 1).setLength(2.5 * Math.max(radius, 0) + 8);
    return { eye: back.add(center).toArray(), target: center.toArray() };
  }

  #light() {
    const { shadow, target, position } = this.#sun;
    const { reach, orbit } = this.camera;
    target.position.copy(orbit.target);
    position.set(-0.5, 1, 0.6).setLength(reach).add(target.position);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    Object.assign(shadow.camera, { near: -reach, far: 3 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (3.4 * reach) / shadow.mapSize.x;
  }

  /**
   * @param {import("./player.js").Player} player
   * @param {Float64Array} rows Of its bodies, compared with their ghosts.
   * @param {boolean} tinted By effort.
   */
  draw({ world, grip, source, timeline: { ghost } }, rows, tinted) {
    const colors = tinted ? byEffort : plain;
    const paint = ghost ? reachedOnly(colors) : colors;
    const gone = ghost ? zoe.bodies(ghost, world) : new Float64Array();
    /** @param {number} row */
    const differs = (row) => !!gone[row + ROW.differs];
    const held = grip && zoe.hasBody(world, grip.body);
    const { radius, center } = zoe.settings(world);
    this.#bodies.show(rows, paint);
    this.#skins.show(world, rows, paint);
    this.#ghosts.show(gone, ghostly, differs);
    this.#ghostSkins.show(ghost ?? world, gone, ghostly, differs);
    this.#wheels.show(zoe.wheels(world));
    this.#joints.show(zoe.jointLines(world, this.camera.reach / 90));
    this.#tether.show(held ? [...heldPoint(world, grip), ...grip.hand] : []);
    this.#rim.visible = radius > 0;
    this.#rim.position.fromArray(center);
    this.#rim.scale.setScalar(radius || 1);
    if (source.car !== undefined && !grip) this.camera.follow(zoe.pose(world, source.car));
    this.#light();
    this.#renderer.render(this.#scene, this.camera);
  }

  /**
   * The ray through a spot of the picture, in the world's frame.
   * @param {THREE.Vector2} spot From -1 to 1, rightwards and upwards.
   */
  ray(spot) {
    return this.camera.ray(spot).applyMatrix4(this.#stage.matrixWorld.clone().invert());
  }
}
