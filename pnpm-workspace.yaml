# A fresh clone installs its dependencies on the first `pnpm <script>`.
verifyDepsBeforeRun: install
ignoredBuiltDependencies: [esbuild]
