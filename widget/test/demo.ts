// Starts `gestalt demo` and Chromium for the tests. GESTALT names the program.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export async function startDemo() {
  const program = process.env.GESTALT ?? "gestalt";
  const home = mkdtempSync(join(tmpdir(), "gestalt-"));
  const run = (...args) =>
    JSON.parse(execFileSync(program, [...args, "--home", home, "--json"], { encoding: "utf8", stdio: "pipe" }));
  const server = spawn(program, ["demo", "--home", home, "--listen", "127.0.0.1:0", "--json", "--quiet"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  const answers = new Map();
  return {
    ...JSON.parse(line),
    browser,
    run,
    /** Returns the record of the challenge whose picture has this address. */
    lookUp(url) {
      for (const { batch } of answers.has(basename(url)) ? [] : run("batch", "list")) {
        const out = mkdtempSync(join(home, "export-"));
        run("export", batch, "--live", "--out", out);
        for (const row of readFileSync(join(out, "challenges.jsonl"), "utf8").trim().split("\n")) {
          answers.set(JSON.parse(row).file, JSON.parse(row));
        }
      }
      return answers.get(basename(url));
    },
    async stop() {
      await browser.close();
      server.kill();
      await once(server, "exit");
      rmSync(home, { recursive: true });
    },
  };
}
