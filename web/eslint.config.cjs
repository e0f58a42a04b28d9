// TypeScript checks which names exist.
module.exports = [
  require("@eslint/js").configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
