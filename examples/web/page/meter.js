/** The frame rate and the cost of a tick, each a mean over about half a second. */
export class Meter {
  text = "";
  #since = performance.now();
  #frames = 0;
  #ticks = 0;
  #busy = 0;

  /** @param {number} milliseconds */
  countTick(milliseconds) {
    this.#ticks++;
    this.#busy += milliseconds;
  }

  countFrame() {
    this.#frames++;
    const span = performance.now() - this.#since;
    if (span < 500) return;
    this.text = `${((1000 * this.#frames) / span).toFixed(0)} fps`;
    if (this.#ticks) this.text += `, ${(this.#busy / this.#ticks).toFixed(1)} ms a tick`;
    this.#since += span;
    this.#frames = this.#ticks = this.#busy = 0;
  }
}
