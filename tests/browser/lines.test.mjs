// Update lines on the page, in an embed and in the editor, used as a reader would.

import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { parse } from "smol-toml";
import { reaches, useSite } from "./harness.mjs";

const site = useSite();

const ACTOR_CRITIC = `format = 1
title = "Actor-critic"

[mdp]
discount = 0.8
transition = [[[0.8, 0.2, 0], [0.6, 0.2, 0.2], [0.1, 0.7, 0.2]], [[0.1, 0.6, 0.3], [0, 0.3, 0.7], [0.5, 0, 0.5]]]
reward = [[0, 1], [-1, 0.5], [2, 0]]
behavior = "softmax(theta[s, :])"

[variables]
V = "zeros(3)"
theta = "zeros(3, 2)"

[model]
update = '''
delta = r + gamma*V[s'] - V[s]  # V is the critic
V[s] += alpha*delta
theta[s, :] += beta*(delta*(onehot(a, 2) - softmax(theta[s, :])) - theta[s, :]/2)
'''

[steps]
alpha = "0.5/(k + 10)^0.6"
beta = "1/((k + 10)*log(k + 10))"

[run]
steps = 100
paths = 16
`;

/** The page with `scenario` in it, and ways to use it. */
async function open(t, scenario, options = {}) {
  const page = await site.open(t, "index.html#example=tracking&steps=200&paths=16", options);
  const tab = (name) => page.getByRole("tab", { name }).click();
  const press = (name) =>
    page.getByRole("button", { name, exact: true }).locator("visible=true").first().click();
  const field = (label) => page.getByLabel(label, { exact: true }).locator("visible=true").first();
  const inText = async (use) => {
    const from = await page.getByRole("tab", { selected: true }).textContent();
    await tab("Edit the model");
    await press("Text");
    const result = await use(field("The scenario as TOML"));
    await press("Forms");
    await tab(from);
    return result;
  };
  const text = () => inText((area) => area.inputValue());
  if (scenario) await inText((area) => area.fill(scenario));
  await reaches(page, "done");
  const seen = async (selector) =>
    (await page.locator(selector).allTextContents()).map((words) => words.replace(/[\s\u2061]/g, ""));
  return { page, tab, press, field, text, seen, scenario: async () => structuredClone(parse(await text())) };
}

test("the theory sheet says what the papers' symbols stand for", async (t) => {
  const { page, tab } = await open(t, ACTOR_CRITIC.replaceAll("alpha", "eta"));
  await tab("Theory");
  const note = await page.getByText("It is in the papers’ notation").textContent();
  assert.match(note, /x is your V; α is your η; y is your θ\./);
});

test("the lines are typeset, with what they were understood to mean, and fit a phone", async (t) => {
  const { page, seen } = await open(t, ACTOR_CRITIC, { viewport: { width: 390, height: 800 } });
  assert.deepEqual((await seen(".recursion .algorithm-line")).slice(0, 2), ["δ=r+γV[s′]−V[s]", "V[s]+=αδ"]);
  assert.deepEqual(await seen(".recursion .update-speed"), ["fast", "slow"]);
  const [understood, steps] = await seen(".recursion .facts li");
  assert.equal(understood, "Vmoveswithα,θwithβ;sisachainon3states,steeredbyθ");
  assert.equal(steps, "αk=0.5(k+10)0.6,βk=1(k+10)log(k+10)");
  const overflow = (list) => list.scrollWidth - list.clientWidth;
  assert.equal(await page.locator(".recursion .algorithm-lines").evaluate(overflow), 0);
  await page.getByRole("button", { name: "Edit the lines" }).click();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run(".recursion"));
  assert.deepEqual(violations, []);
});

test("slips in place are marked and mended, and the text survives undo and a link", async (t) => {
  const bare =
    "format = 1\n[model]\nupdate = 'x -= alpha*(x - 1)'\n[variables]\nx = 0\n[steps]\nalpha = 0.1\n";
  const { page, press, field, text, scenario } = await open(t, `${bare}[run]\nsteps = 50\npaths = 8\n`);
  await press("Edit the lines");
  const typed = "x -= alpha*(x - 1)  # it's \\fast\nθ ← θ + beta*(c*x - θ)";
  await field("Update lines").fill(typed);
  await page.locator(".algorithm .problem", { hasText: "Line 2, column 5." }).waitFor();
  assert.equal(await page.locator(".algorithm .lines-copy mark").textContent(), "θ");
  for (const fix of ["Make theta a variable", "Make beta a step size", "Make c a slider"]) await press(fix);
  await reaches(page, "done");
  assert.equal(await field("Update lines").inputValue(), typed);
  await field("Start of theta").fill("2");
  await reaches(page, "done");
  assert.ok((await text()).includes(`update = '''\n${typed}\n'''`));
  assert.deepEqual((await scenario()).variables, { x: 0, theta: 2 });

  await press("Undo");
  assert.equal(await field("Start of theta").inputValue(), "0");
  await reaches(page, "done");
  const before = await text();
  await page.waitForFunction(() => location.hash.startsWith("#s="));
  await page.waitForTimeout(1000);
  const embed = await site.open(t, `embed.html${new URL(page.url()).hash}`);
  await embed.getByRole("button", { name: "Edit the lines" }).click();
  assert.equal(await embed.getByLabel("Update lines").inputValue(), typed);
  await page.reload();
  assert.equal(await text(), before);
  assert.deepEqual(page.errors, []);
});

test("a scenario with nothing but a line is led to a run, one offer after another", async (t) => {
  const { page, tab, press, field, scenario } = await open(t);
  await tab("Edit the model");
  await press("Text");
  await field("The scenario as TOML").fill('format = 1\n[model]\nupdate = "w -= alpha*(w - 1)"\n');
  await press("Forms");
  for (const fix of ["Make alpha a step size", "Make w a variable"]) await press(fix);
  await reaches(page, "done");
  const { variables, steps } = await scenario();
  assert.deepEqual([variables, steps], [{ w: 0 }, { alpha: 0.01 }]);
});

test("a whole update pasted into f turns the model into lines, and g becomes one", async (t) => {
  const { page, press, field, scenario, seen } = await open(t);
  const before = await scenario();
  await press("Edit f");
  await field("Formula f").evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "d = x - y  # the gap\r\nx ← x − α d\r\n");
    input.select();
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await press("Turn the model into lines");
  await reaches(page, "done");
  const after = await scenario();
  assert.equal(
    after.model.update,
    `y_{k+1} = y_k - beta*(${before.model.g})\nd = x - y  # the gap\nx ← x − α d\n`,
  );
  assert.deepEqual(after.variables, { x: before.model.x0, y: before.model.y0 });
  for (const kept of ["noise", "params", "steps"]) assert.deepEqual(after[kept], before[kept]);
  assert.equal((await seen(".recursion .facts li"))[0], "xmoveswithα,ywithβ");
});

test("Step shows the value of each line, and the state that was drawn", async (t) => {
  const { page, press, seen } = await open(
    t,
    `format = 1
variables = { s = 1, V = [1, 10] }
params = { P = [[[0, 1], [1, 0]]] }
steps = { alpha = 0.5 }
run = { steps = 20, paths = 8 }
[model]
update = '''
s' ~ categorical(P(1, s, :))
delta = V[s'] - V[s]
V[s] += alpha*delta
s <- s'
'''`,
  );
  await press("Reset");
  await press("Step");
  await page.locator(".worked", { hasText: "Step 1 " }).waitFor();
  await press("Step");
  await page.locator(".worked", { hasText: "Step 2 " }).waitFor();
  assert.deepEqual(await seen(".worked > *"), [
    "Step2ofthefirstpath,withs=2",
    "s′∼categorical(P(1,2,:)),giving1",
    "δ=V[1]−V[2]=−4.5",
    "V[2]+=0.5(−4.5),giving7.75",
    "s←1",
  ]);
  await page.getByRole("tab", { name: "Edit the model" }).click();
  assert.equal(await page.getByLabel("P, matrix 1, row 2, column 1").inputValue(), "1");
});

test("the forms rename, project, add and remove variables and steps", async (t) => {
  const { page, tab, press, field, scenario } = await open(t);
  await tab("Edit the model");
  await press("New");
  await press("Update lines");
  await field("Update lines").fill("x_{k+1} = x_k - alpha_k*(x_k - y)  # x is fast\ny -= beta*x_{k+1}");
  await page.locator("summary", { hasText: "Projection" }).click();
  await field("Set for x").selectOption("box");
  for (const [from, to] of [
    ["x", "θ"],
    ["alpha", "eta"],
  ]) {
    await field(`Name of ${from}`).fill(to);
    await page.keyboard.press("Enter");
    await page.getByLabel(`Name of ${from}`, { exact: true }).waitFor({ state: "detached" });
  }
  await page.getByRole("textbox", { name: "eta", exact: true }).fill("1/(k + 2)^0.6");
  await page.locator("summary", { hasText: "Theory" }).last().click();
  await field("Solution for y").fill("0");
  await press("Add a variable");
  await press("Remove x");
  await reaches(page, "done");
  const { variables, model, steps, theory } = await scenario();
  assert.equal(
    model.update,
    "theta_{k+1} = theta_k - eta_k*(theta_k - y)  # x is fast\ny -= beta*theta_{k+1}\n",
  );
  assert.deepEqual(Object.entries(variables), Object.entries({ theta: 0, y: 1 }));
  assert.deepEqual(Object.entries(steps), Object.entries({ eta: "1/(k + 2)^0.6", beta: 0.005 }));
  assert.deepEqual([model.projection, theory], [{ theta: { min: -1, max: 1 } }, { solution: { y: 0 } }]);
  assert.deepEqual(page.errors, []);
});

test("a decision process takes the author's own update, and each chain has its own picture", async (t) => {
  const { page, tab, press, field, scenario } = await open(t);
  await tab("Edit the model");
  await press("New");
  await press("A blank decision process");
  await field("Algorithm").selectOption("own");
  await press("Add a noise source");
  await field("Transition, row 1, column 1").fill("0.9");
  await field("Transition, row 1, column 2").fill("0.1");
  await page.getByRole("img", { name: "Stationary law: 0.833, 0.167" }).waitFor();
  const inNoise = page.getByRole("group", { name: "Noise 1" });
  await inNoise.getByRole("img", { name: "Stationary law: 0.5, 0.5" }).waitFor();
  await press("Add a behaviour policy as a formula");
  assert.equal(await field("Behaviour").inputValue(), "softmax(zeros(1))");
  await press("Remove the features");
  // The forms are built anew after a press, which would undo the selection that `fill` replaces.
  await page.getByRole("button", { name: "Remove the features", exact: true }).waitFor({ state: "detached" });
  await field("Update lines").fill("theta += beta*(r - theta)");
  await reaches(page, "done");
  await page.getByRole("img", { name: "Stationary law: 0.833, 0.167" }).waitFor();
  assert.deepEqual(Object.keys((await scenario()).mdp), ["discount", "transition", "reward", "behavior"]);
  await field("Algorithm").selectOption("gtd2");
  await reaches(page, "done");
  assert.equal((await scenario()).model, undefined);
});
