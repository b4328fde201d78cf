import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { startDemo } from "./demo.ts";

const demo = await startDemo();
after(() => demo.stop());

/** Opens a page, and fails the test on any error or CSP violation in it. */
async function visit(t, url, options = {}) {
  const page = await demo.browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  page.setDefaultTimeout(20_000);
  await page.goto(url);
  return page;
}

/** Serves a page from another origin than the gate's, with a site of its own. */
async function visitSite(t, kind, body, options) {
  const keys = demo.run("site", "add", t.name.slice(0, 90), "--host", "localhost", "--kind", kind);
  const server = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<!doctype html>${body.replaceAll("KEY", keys.sitekey)}<script src="${demo.url}/api.js"></script>`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return { ...keys, page: await visit(t, `http://localhost:${server.address().port}/`, options) };
}

const form = `<form><div class="g-recaptcha" data-sitekey="KEY"></div></form>`;
const verifyButton = (page) => page.getByRole("button", { name: "Verify", disabled: false });
const passed = (page) => page.getByRole("checkbox", { checked: true }).waitFor();

async function shown(page) {
  await verifyButton(page).waitFor();
  return demo.lookUp(await page.getByRole("img").getAttribute("src"));
}

async function enter(page, { answer, options, width }) {
  if (typeof answer === "string") return page.getByRole("textbox", { name: "Characters" }).fill(answer.toLowerCase());
  // Clicks go to the picture's own coordinates, so a misplaced button fails.
  for (const index of answer) {
    await page.getByRole("button", { name: `Picture ${index + 1}` }).scrollIntoViewIfNeeded();
    const picture = await page.getByRole("img").boundingBox();
    const [x, y, w, h] = options[index].map((value) => (value * picture.width) / width);
    await page.mouse.click(picture.x + x + w / 2, picture.y + y + h / 2);
  }
}

async function solve(page) {
  await enter(page, await shown(page));
  await verifyButton(page).click();
}

async function siteverify(secret, response) {
  const body = new URLSearchParams({ secret, response });
  return (await fetch(`${demo.url}/siteverify`, { method: "POST", body })).json();
}

for (const kind of ["text", "grid"]) {
  test(`the demo signs up a visitor who solves ${kind}, once`, async (t) => {
    const page = await visit(t, demo.url);
    await page.getByLabel("Name").fill("<b>Ada</b>");
    await page.getByRole("checkbox").click();
    while ((await shown(page)).kind !== kind) await page.getByRole("button", { name: "New challenge" }).click();
    await solve(page);
    await passed(page);
    await page.getByRole("button", { name: "Sign up" }).click();
    assert.equal(await page.getByRole("heading").textContent(), "Welcome, <b>Ada</b>");
    await page.reload();
    assert.match(await page.getByRole("alert").textContent(), /timeout-or-duplicate/);
  });
}

test("the demo refuses a form with no pass", async (t) => {
  const page = await visit(t, demo.url);
  await page.getByRole("button", { name: "Sign up" }).click();
  assert.match(await page.getByRole("alert").textContent(), /missing-input-response/);
});

test("a wrong or late answer brings a new challenge", async (t) => {
  const { page, secret } = await visitSite(t, "text", form);
  await page.getByRole("checkbox").click();
  const first = await shown(page);
  const field = page.getByRole("textbox");
  assert.equal(await field.evaluate((node) => node.spellcheck || node.getAttribute("autocorrect")), "off");
  await field.fill("nope");
  await field.press("Enter");
  await page.getByText("That was not right").waitFor();
  const second = await shown(page);
  assert.notEqual(second.file, first.file);

  const late = { json: { success: false, error: "expired" }, headers: { "Access-Control-Allow-Origin": "*" } };
  await page.route("**/v1/answer", (route) => route.fulfill(late), { times: 1 });
  await solve(page);
  await page.getByText("That one expired").waitFor();
  assert.notEqual((await shown(page)).file, second.file);

  await solve(page);
  await passed(page);
  const verdict = await siteverify(secret, await page.evaluate("grecaptcha.getResponse()"));
  assert.deepEqual([verdict.success, verdict.hostname], [true, "localhost"]);
});

test("a grid can be solved on a small screen at 200% zoom, and by keyboard", async (t) => {
  const { page } = await visitSite(t, "grid", form, { viewport: { width: 160, height: 240 } });
  await page.getByRole("checkbox").click();
  await solve(page);
  await passed(page);

  await page.evaluate("grecaptcha.reset()");
  await page.getByRole("checkbox", { checked: false }).press("Space");
  const { answer } = await shown(page);
  for (let index = 0; index < 9; index++) {
    if (answer.includes(index)) await page.keyboard.press("Space");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await passed(page);
});

test("two forms hold their own passes", async (t) => {
  const { page } = await visitSite(t, "text", form + form);
  const held = () =>
    page.evaluate("[...document.forms].map((f) => new FormData(f).get('g-recaptcha-response') !== '')");
  await page.getByRole("checkbox").last().click();
  await solve(page);
  await passed(page);
  await page.evaluate("grecaptcha.reset(0)");
  assert.deepEqual(await held(), [false, true]);
  await page.evaluate("grecaptcha.reset(1)");
  assert.deepEqual(await held(), [false, false]);
});

test("a reset while an answer is in flight leaves the widget unsolved", async (t) => {
  const { page } = await visitSite(t, "text", form);
  await page.getByRole("checkbox").click();
  const delivered = Promise.withResolvers();
  await page.route("**/v1/answer", async (route) => {
    const response = await route.fetch();
    await page.evaluate("grecaptcha.reset()");
    await route.fulfill({ response });
    delivered.resolve(await response.json());
  });
  await solve(page);
  assert.equal((await delivered.promise).success, true);
  await page.waitForTimeout(200);
  assert.equal(await page.evaluate("grecaptcha.getResponse()"), "");
});

test("time to answer is renewed, a pass lapses, and a removed widget leaves no timer", async (t) => {
  const { page, sitekey } = await visitSite(t, "text", `<div id="here"></div>`);
  await page.clock.install();
  const mount = `window.lapses ??= 0; grecaptcha.render("here", { sitekey: "${sitekey}", "expired-callback": () => lapses++ })`;
  await page.evaluate(mount);
  await page.getByRole("checkbox").click();
  await shown(page);
  const renewal = page.waitForResponse("**/v1/renew");
  await page.clock.fastForward("04:40");
  assert.equal((await renewal).status(), 200);
  await solve(page);
  await passed(page);
  await page.clock.fastForward("02:01");
  assert.deepEqual(await page.evaluate("[lapses, grecaptcha.getResponse()]"), [1, ""]);

  await page.getByRole("checkbox").click();
  await solve(page);
  await passed(page);
  await page.evaluate(`grecaptcha.remove(); ${mount}`);
  await page.clock.fastForward("02:01");
  assert.deepEqual([await page.evaluate("lapses"), await page.getByRole("checkbox").count()], [1, 1]);
});

test("a wrong sitekey and a lost network are explained", async (t) => {
  const { page } = await visitSite(t, "text", form.replace("KEY", "wrong"));
  await page.getByRole("checkbox").click();
  await page.getByText("not set up for this page").waitFor();
  await page.context().setOffline(true);
  await page.getByRole("button", { name: "New challenge" }).click();
  await page.getByText("cannot be reached").waitFor();
});
