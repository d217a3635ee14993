// Usage: node validate_gltf.js FILE.glb...
// Fails if the Khronos validator has an error or a warning for any of them.
const fs = require("node:fs");
const validator = require("gltf-validator");

async function main() {
  for (const path of process.argv.slice(2)) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
    console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    if (issues.numErrors + issues.numWarnings > 0) {
      console.log(issues.messages.slice(0, 10));
      process.exitCode = 1;
    }
  }
}

main();
