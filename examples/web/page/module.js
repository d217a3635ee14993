// The WebAssembly module, and the passing of values to and from its memory.
import { instantiate } from "./wasi.js";

async function load() {
  const response = await fetch("zoetrope.wasm");
  if (!response.ok) throw new Error(`zoetrope.wasm: ${response.status} ${response.statusText}`);
  return instantiate(await WebAssembly.compileStreaming(response));
}

const { memory, functions: c } = await load().catch((cause) => {
  const advice = "Reload the page, in a browser that has WebAssembly SIMD.";
  throw new Error(`The engine did not load. ${advice} (${cause.message})`);
});
export { c };

/**
 * @param {number} status
 * @param {() => number} [lastError] The function of the library that has the message.
 */
export function check(status, lastError = c.zoe_last_error) {
  if (status === 0) return;
  const text = new Uint8Array(memory.buffer, lastError() >>> 0);
  throw new Error(new TextDecoder().decode(text.subarray(0, text.indexOf(0))) || "out of memory");
}

/**
 * Lends `use` some of the module's memory. Any call may grow it, which ends all views of it.
 * @template T
 * @param {number} bytes
 * @param {(address: number) => T} use
 */
function borrow(bytes, use) {
  const address = c.malloc(bytes + 1) >>> 0;
  if (!address) throw new Error("out of memory");
  try {
    return use(address);
  } finally {
    c.free(address);
  }
}

/**
 * Lends `use` a copy there of some bytes, or of numbers as doubles.
 * @template T
 * @param {Uint8Array | number[]} values
 * @param {(address: number) => T} use
 */
export function pass(values, use) {
  const bytes = Array.isArray(values) ? new Uint8Array(new Float64Array(values).buffer) : values;
  return borrow(bytes.length, (address) => {
    new Uint8Array(memory.buffer, address).set(bytes);
    return use(address);
  });
}

/**
 * The array that a call fills.
 * @template {{slice(): T}} T
 * @param {{new (buffer: ArrayBuffer, at: number, count: number): T, BYTES_PER_ELEMENT: number}} Kind
 * @param {number} count
 * @param {(address: number) => number} call
 */
export function filled(Kind, count, call) {
  return borrow(Kind.BYTES_PER_ELEMENT * count, (address) => {
    check(call(address));
    return new Kind(memory.buffer, address, count).slice();
  });
}

/**
 * The handle or the count that a call gives through a pointer.
 * @param {(address: number) => number} call
 */
export const result = (call) => filled(Uint32Array, 1, call)[0];

/** @type {(count: number, call: (address: number) => number) => Float64Array} */
export const doubles = (count, call) => filled(Float64Array, count, call);

/**
 * All that a call lists, which is asked first for its count.
 * @template {{slice(): T}} T
 * @param {Parameters<typeof filled<T>>[0]} Kind
 * @param {number} width The numbers in each item.
 * @param {(items: number, capacity: number, count: number) => number} call
 */
export function listed(Kind, width, call) {
  const count = result((out) => call(0, 0, out));
  return filled(Kind, width * count, (items) => borrow(4, (out) => call(items, count, out)));
}

export const engine = result((out) => c.zoe_engine_create(0, out));
