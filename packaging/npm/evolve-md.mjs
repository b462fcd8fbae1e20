#!/usr/bin/env node
// Runs the executable from the package that npm chose for this platform.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findExecutable() {
  const name = `evolve-md-${process.platform}-${process.arch}`;
  const ending = process.platform === "win32" ? ".exe" : "";
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/evolve-md${ending}`);
  } catch {
    return fail(
      `the package ${name} is not installed; install evolve-md again with its optional ` +
        "dependencies, or build it with cargo if there is none for this platform",
    );
  }
}

const result = spawnSync(findExecutable(), process.argv.slice(2), { stdio: "inherit" });
if (result.error) {
  fail(`evolve-md cannot start: ${result.error.message}`);
}
if (result.signal) {
  process.kill(process.pid, result.signal);
}
process.exit(result.status ?? 2);
