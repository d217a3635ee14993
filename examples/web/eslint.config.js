import js from "@eslint/js";

// tsc finds undefined names, and knows the globals of both the browser and Node.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
