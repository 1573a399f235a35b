import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["lib", "dist", "cdktf.out", ".build", ".lab"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    // Bindings, platforms and parsers load when they are first needed.
    rules: { "@typescript-eslint/no-require-imports": "off", eqeqeq: "error" },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: ["**/*.ts"],
    ignores: ["test/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-member-accessibility": "error",
    },
  },
  { files: ["test/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
);
