import js from "@eslint/js";
import globals from "globals";

// It is run from the repository's root.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tools/browser/*.js"], languageOptions: { globals: globals.node } },
];
