// All that the library wants from an operating system here is a clock, for its timings.

const NO_SUCH_FILE = 8;
const NOT_IMPLEMENTED = 52;

/**
 * Starts a WASI library that has no files.
 * @param {WebAssembly.Module} module
 */
export async function instantiate(module) {
  /** @type {Record<string, (...numbers: number[]) => number>} */
  const calls = {};
  for (const { name } of WebAssembly.Module.imports(module)) calls[name] = () => NOT_IMPLEMENTED;
  // The C library asks for open folders as it starts, and stops at this answer.
  calls.fd_prestat_get = () => NO_SUCH_FILE;
  calls.clock_time_get = (_clock, _precision, address) => {
    const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
    new DataView(memory.buffer).setBigUint64(address >>> 0, nanoseconds, true);
    return 0;
  };
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: calls });
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const functions = /** @type {Record<string, (...numbers: (number | bigint)[]) => number>} */ (
    exports
  );
  functions._initialize();
  return { memory, functions };
}
