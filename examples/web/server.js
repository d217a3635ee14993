// Usage: node server.js MODULE.wasm PORT
// Serves the page to this machine alone. Only the files listed here have an address.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const [module, port] = process.argv.slice(2);
/** @param {string} path */
const beside = (path) => new URL(path, import.meta.url);

/** @type {Record<string, string>} */
const TYPES = { ".css": "text/css", ".js": "text/javascript", ".wasm": "application/wasm" };
/** @type {Map<string, string | URL>} */
const files = new Map();
files.set("/", beside("page/index.html")).set("/zoetrope.wasm", module);
for (const name of readdirSync(beside("page"))) files.set(`/${name}`, beside(`page/${name}`));
for (const name of [
  "build/three.module.js",
  "build/three.core.js",
  "examples/jsm/controls/OrbitControls.js",
])
  files.set(`/three/${name}`, beside(`node_modules/three/${name}`));

const server = createServer(async (request, response) => {
  const [path] = (request.url ?? "").split("?");
  const file = files.get(path);
  const content = file && (await readFile(file).catch(() => undefined));
  if (!content) return void response.writeHead(404).end("Not found\n");
  const type = TYPES[extname(path)] ?? "text/html";
  response.writeHead(200, { "content-type": type, "cache-control": "no-store" }).end(content);
});
server.on("error", (error) => {
  console.error(`${error.message}\nChoose another port: examples/web/run PORT`);
  process.exitCode = 1;
});
server.listen(Number(port), "127.0.0.1", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The playground is at http://127.0.0.1:${address.port}/ until you press Ctrl-C.`);
});
