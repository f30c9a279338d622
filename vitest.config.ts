import { defineConfig } from "vitest/config";

// A test may be the first to build an SDK from cold.
const BUILD_LIMIT_MS = 900_000;

export default defineConfig({
  test: { include: ["test/**/*.test.ts"], testTimeout: BUILD_LIMIT_MS, hookTimeout: BUILD_LIMIT_MS, maxWorkers: 2 },
});
