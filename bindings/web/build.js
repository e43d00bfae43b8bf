// Builds the package into dist/, and the demo page into site/.

import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { basename } from "node:path";

/** Compiles the Rust half, and says where Cargo has put it. */
function buildWasm() {
  const command =
    "cargo build --profile web --target wasm32-unknown-unknown --message-format json-render-diagnostics";
  const messages = execSync(command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const files = messages.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith(".wasm"));
}

for (const folder of ["dist", "site"]) rmSync(folder, { recursive: true, force: true });
execSync("tsc --project tsconfig.build.json", { stdio: "inherit" });

cpSync("site/compiled/src", "dist", { recursive: true });
cpSync(buildWasm(), "dist/klboost.wasm");
for (const file of ["crates/klboost/models/face.klb", "LICENSE-APACHE", "LICENSE-MIT"]) {
  cpSync(`../../${file}`, `dist/${basename(file)}`);
}

for (const folder of ["dist", "demo", "site/compiled/demo"]) {
  cpSync(folder, "site", { recursive: true, filter: (path) => !path.endsWith(".ts") });
}
cpSync("../../samples/astronaut.jpg", "site/astronaut.jpg");
rmSync("site/compiled", { recursive: true });
