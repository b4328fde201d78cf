// Prints the time from a click on the checkbox to the picture, for `research bench`.

import { startDemo } from "./demo.ts";

const demo = await startDemo();
demo.run("site", "set", "gestalt demo", "--kind", "text");
demo.run("generate", "--kind", "text", "--count", "20", "--no-audit");
const times = [];
for (let visit = 0; visit < 15; visit++) {
  const page = await demo.browser.newPage();
  await page.goto(demo.url, { waitUntil: "networkidle" });
  const box = page.getByRole("checkbox");
  await box.evaluate((node) => {
    const root = node.getRootNode();
    node.addEventListener("click", () => performance.mark("click"), { capture: true });
    globalThis.shown = new Promise((resolve) => {
      const look = () =>
        root.querySelector("dialog[open] img")?.naturalWidth
          ? resolve(performance.measure("shown", "click").duration)
          : requestAnimationFrame(look);
      look();
    });
  });
  await box.click();
  times.push(await page.evaluate("shown"));
  await page.close();
}
await demo.stop();
console.log(`The widget, from click to picture: ${times.sort((a, b) => a - b)[7].toFixed(0)} ms, the median of 15`);
