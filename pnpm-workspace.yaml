# A fresh clone installs its dependencies on the first `pnpm <script>`.
verifyDepsBeforeRun: install
ignoredBuiltDependencies: [esbuild]
# Without this, pnpm takes the generated manifests for members, and installs again before every script.
packages: ["."]
