const shared = {
  roots: ["<rootDir>/src", "<rootDir>/test"],
  transform: { "\\.ts$": ["ts-jest", { tsconfig: "tsconfig.dev.json" }] },
  moduleNameMapper: { "^cdktf-managed-k8s$": "<rootDir>/src" },
};

module.exports = {
  // For the live suite, where one test can hold several Terraform runs.
  testTimeout: 600_000,
  projects: [
    {
      ...shared,
      displayName: "unit",
      setupFiles: ["<rootDir>/test/support/without-terraform.ts"],
      testMatch: ["**/*.test.ts"],
      testPathIgnorePatterns: ["<rootDir>/test/live/"],
    },
    {
      ...shared,
      displayName: "live",
      globalSetup: "<rootDir>/test/live/lab/global-setup.ts",
      testMatch: ["<rootDir>/test/live/**/*.test.ts"],
    },
  ],
};
