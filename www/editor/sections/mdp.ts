/** `[mdp]`: a decision process, written out or drawn at random, and the rule that learns its values. */

import { type Child, h } from "../../view/dom.ts";
import { arrayAt, type Nested, resized, resizedProbabilities, shapeOf } from "../arrays.ts";
import { chainSlot } from "../chain.ts";
import {
  addButton,
  button,
  checkbox,
  choice,
  formulaField,
  hint,
  listField,
  numberField,
  numberRow,
  removeButton,
  row,
  stepper,
} from "../fields.ts";
import type { Edit, Form } from "../form.ts";
import { grid, gridStack, sizeRow } from "../grid.ts";
import { spreadRow } from "./model.ts";
import { finiteSources } from "./noise.ts";

const ALGORITHMS = {
  tdc: "TDC",
  gtd2: "GTD2",
  gtd: "GTD",
  td: "TD",
  "td-average": "TD with averaging",
  own: "your own update",
};
const REWARDS = { 0: "always the same", 1: "by state", 2: "by state and action", 3: "by transition" };
const POLICIES = { behavior: "Behaviour", target: "Target" };

const SMALLEST = {
  transition: [
    [0.5, 0.5],
    [0.5, 0.5],
  ],
  reward: [0, 1],
};

export function mdp(form: Form): Child[] {
  const isOwn = form.kind === "lines";
  if (!form.has("mdp")) {
    return [
      hint("A decision process draws one transition at each step, and names it s, a, r and s′."),
      addButton("a decision process", () => form.change([["mdp", { discount: 0.9, ...SMALLEST }]])),
    ];
  }
  const isRandom = form.has("mdp.random");
  const sources = { written: "written out", random: "drawn at random" };
  return [
    row(
      "Algorithm",
      choice("mdp.algorithm", "Algorithm", ALGORITHMS, isOwn ? "own" : form.get("mdp.algorithm"), (to) =>
        form.change(to === "own" ? toOwnUpdate(form) : toNamed(form, to)),
      ),
      isOwn && removeButton("the decision process", () => form.change([["mdp", undefined]])),
    ),
    isOwn && hint("The lines may read s, a, r, s′, gamma, rho and done, and with features phi and phi′."),
    numberRow(form, "mdp.discount", "Discount"),
    row(
      "Process",
      choice("mdp kind", "Process", sources, isRandom ? "random" : "written", () => swap(form, isRandom)),
    ),
    ...(isRandom ? random(form) : written(form)),
    chainSlot(finiteSources(form).length),
    ...Object.entries(POLICIES).map(([key, caption]) => policy(form, `mdp.${key}`, caption)),
    ...(isOwn
      ? [form.has("mdp.terminal") && resets(form)]
      : [
          vectorRow(form, "mdp.x0", "Fast start", "0"),
          vectorRow(form, "mdp.y0", "Slow start", "0"),
          spreadRow(form, "mdp"),
        ]),
  ];
}

/** The edits that put TD, as lines to change, in the place of a named algorithm. */
function toOwnUpdate(form: Form): Edit[] {
  const count = form.get("mdp.random.features") ?? shapeOf(arrayAt(form, "mdp.features"))[1] ?? 1;
  const update = "delta = r + gamma*dot(theta, phi') - dot(theta, phi)\ntheta += beta*rho*delta*phi\n";
  return [
    ...["algorithm", "x0", "y0", "spread", "projection"].map((key): Edit => [`mdp.${key}`, undefined]),
    ["variables", { theta: form.get("mdp.y0") ?? `zeros(${count})` }],
    ["model", { update, spread: form.get("mdp.spread") }],
  ];
}

/** The edits that choose a named algorithm, which has no lines, variables or noise of the author's, and needs features. */
function toNamed(form: Form, algorithm: string): Edit[] {
  if (form.kind !== "lines") return [["mdp.algorithm", algorithm]];
  const policies = Object.keys(POLICIES).map((key) => `mdp.${key}`);
  const gone = [
    "model",
    "variables",
    "noise",
    "mdp.reset",
    "theory.solution",
    ...policies.filter((path) => isFormula(form, path)),
  ];
  const features = form.has("mdp.random") ? "mdp.random.features" : "mdp.features";
  const needed: Edit[] = [
    [features, form.has("mdp.random") ? 4 : oneFeatureEach(form)],
    ["steps.alpha", 0.05],
    ["steps.beta", 0.01],
  ];
  return [
    ...gone.map((path): Edit => [path, undefined]),
    ...needed.filter(([path]) => !form.has(path)),
    ["mdp.algorithm", algorithm],
  ];
}

function oneFeatureEach(form: Form): number[][] {
  return Array.from({ length: sizes(form).states }, (_, state) => [state + 1]);
}

function isFormula(form: Form, path: string): boolean {
  const value = form.get(path);
  return typeof value === "string" && (/^\s*softmax/.test(value) || !Array.isArray(arrayAt(form, path)));
}

/** Which variables return to their starts when an episode ends. */
function resets(form: Form): HTMLElement {
  const box = (name: string) => {
    const others = form.list("mdp.reset").filter((other) => other !== name);
    const toggle = (on: boolean) => form.change([["mdp.reset", on ? [...others, name] : others]]);
    return checkbox(`mdp.reset ${name}`, name, form.list("mdp.reset").includes(name), toggle);
  };
  const line = row("Reset", ...form.variables.map(box), h("small", {}, "when an episode ends"));
  line.dataset.path = "mdp.reset";
  return line;
}

function swap(form: Form, wasRandom: boolean): void {
  const { algorithm, discount } = form.table("mdp");
  const process = wasRandom
    ? { ...SMALLEST, features: [[1], [2]] }
    : { random: { states: 20, actions: 2, features: 4 } };
  form.change([["mdp", { algorithm, discount, ...process }]]);
}

function random(form: Form): Child[] {
  return [
    numberRow(form, "mdp.random.states", "States"),
    numberRow(form, "mdp.random.actions", "Actions", "2"),
    numberRow(form, "mdp.random.features", "Features", form.kind === "lines" ? "none" : undefined),
    numberRow(form, "mdp.random.branching", "Branching", "3"),
    numberRow(form, "mdp.random.seed", "Seed of the process", "1"),
  ];
}

/** One number, or a grid where a list was given. */
function vectorRow(form: Form, path: string, caption: string, placeholder: string): HTMLElement {
  const isList = Array.isArray(arrayAt(form, path));
  return isList
    ? row(caption, grid(form, path, caption, { rank: 1 }))
    : numberRow(form, path, caption, placeholder);
}

/** The transition matrix of each action. */
function kernels(form: Form): Nested[] {
  const transition = arrayAt(form, "mdp.transition");
  return shapeOf(transition).length === 3 ? (transition as Nested[]) : [transition];
}

function sizes(form: Form): { states: number; actions: number } {
  const random = form.table("mdp.random");
  const count = (value: unknown) => Math.min(Math.max(Math.round(Number(value)) || 1, 1), 256);
  if (form.has("mdp.random")) return { states: count(random.states), actions: count(random.actions ?? 2) };
  const all = kernels(form);
  return { states: shapeOf(all[0])[0] ?? 1, actions: all.length };
}

function written(form: Form): Child[] {
  const { states, actions } = sizes(form);
  const resize = (toStates: number, toActions: number) => {
    const old = kernels(form);
    const all = Array.from({ length: toActions }, (_, at) =>
      resizedProbabilities(old[at] ?? old[0], toStates, toStates),
    );
    form.change([["mdp.transition", toActions === 1 ? all[0] : all], ...fitting(form, toStates, toActions)]);
  };
  const onReshape = ([count]: number[]) => fitting(form, count, actions);
  const transition =
    shapeOf(arrayAt(form, "mdp.transition")).length === 3
      ? gridStack(form, "mdp.transition", "Transition", "action")
      : grid(form, "mdp.transition", "Transition", { rank: 2, numbered: true, onReshape });
  const isOptional = form.kind === "lines";
  const featureShape = [states, shapeOf(arrayAt(form, "mdp.features"))[1] ?? 1];
  const resizeFeatures = (shape: number[]) => {
    const starts = ["mdp.x0", "mdp.y0"].filter((path) => Array.isArray(arrayAt(form, path)));
    const edit = (path: string, to: number[]): Edit => [path, resized(arrayAt(form, path), to)];
    form.change([edit("mdp.features", shape), ...starts.map((path) => edit(path, [shape[1]]))]);
  };
  return [
    row(
      "States",
      stepper("states", states, (count) => resize(count, actions)),
    ),
    row(
      "Actions",
      stepper("actions", actions, (count) => resize(states, count)),
    ),
    row("Transition", transition),
    hint("Each row lists the probabilities of leaving one state. Paste a matrix into any cell."),
    ...reward(form, states, actions),
    ...(isOptional && !form.has("mdp.features")
      ? [
          row(
            "Features",
            addButton("features", () => form.change([["mdp.features", oneFeatureEach(form)]])),
          ),
        ]
      : [
          sizeRow("Features", "the features", featureShape, 1, resizeFeatures),
          row(
            "By state",
            grid(form, "mdp.features", "Features", { rank: 2, numbered: true }),
            isOptional && removeButton("the features", () => form.change([["mdp.features", undefined]])),
          ),
        ]),
    row("Terminal states", listField(form, "mdp.terminal", "Terminal states", "none")),
    vectorRow(form, "mdp.start", "First state", "for episodes"),
  ];
}

/** The shape of the reward in each of `REWARDS`. With one action, a transition needs no index for it. */
function rewardShapes(states: number, actions: number): number[][] {
  return [[], [states], [states, actions], actions === 1 ? [states, states] : [actions, states, states]];
}

function rewardKind(form: Form): number {
  const { states, actions } = sizes(form);
  const shape = shapeOf(arrayAt(form, "mdp.reward"));
  const kind = rewardShapes(states, actions).findIndex((fit) => `${fit}` === `${shape}`);
  return kind < 0 ? Math.min(shape.length, 3) : kind;
}

function rewardAs(form: Form, kind: number, states: number, actions: number): Edit {
  const [old, shape] = [arrayAt(form, "mdp.reward"), rewardShapes(states, actions)[kind]];
  if (kind < 3 || rewardKind(form) < 3) return ["mdp.reward", resized(old, shape)];
  const all = resized(shapeOf(old).length === 3 ? old : [old], [actions, states, states]) as Nested[];
  return ["mdp.reward", actions === 1 ? all[0] : all];
}

function reward(form: Form, states: number, actions: number): Child[] {
  const choose = (kind: string) => form.change([rewardAs(form, Number(kind), states, actions)]);
  const kinds = choice("mdp.reward kind", "Kind of reward", REWARDS, rewardKind(form), choose);
  const rank = shapeOf(arrayAt(form, "mdp.reward")).length;
  if (rank === 0) return [row("Reward", kinds, numberField(form, "mdp.reward", "Reward"))];
  const entries =
    rank > 2
      ? gridStack(form, "mdp.reward", "Reward", "action")
      : grid(form, "mdp.reward", "Reward", { rank: rank === 2 ? 2 : 1, numbered: true });
  return [row("Reward", kinds), row("", entries)];
}

/** The edits that fit the rewards, features, policies and first state to new numbers of states and actions. */
function fitting(form: Form, states: number, actions: number): Edit[] {
  const fits: Record<string, (old: Nested, rank: number) => Nested> = {
    features: (old) => resized(old, [states, shapeOf(old)[1] ?? 1]),
    start: (old, rank) => (rank === 0 ? old : resized(old, [states])),
    behavior: (old, rank) =>
      rank === 1 ? resized(old, [actions]) : resizedProbabilities(old, states, actions),
  };
  fits.target = fits.behavior;
  const given = Object.keys(fits).filter((key) => form.has(`mdp.${key}`) && !isFormula(form, `mdp.${key}`));
  const edit = (key: string): Edit => {
    const old = arrayAt(form, `mdp.${key}`);
    return [`mdp.${key}`, fits[key](old, shapeOf(old).length)];
  };
  return [rewardAs(form, rewardKind(form), states, actions), ...given.map(edit)];
}

function policy(form: Form, path: string, caption: string): HTMLElement {
  const { states, actions } = sizes(form);
  const name = `${caption.toLowerCase()} policy`;
  if (!form.has(path)) {
    const uniform = Array(states).fill(Array(actions).fill(actions === 1 ? 1 : `1/${actions}`));
    return row(
      caption,
      addButton(`a ${name}`, () => form.change([[path, uniform]])),
      form.kind === "lines" &&
        button("as a formula", () => form.change([[path, `softmax(zeros(${actions}))`]], path), {
          class: "button quiet editor-add",
          "aria-label": `Add a ${name} as a formula`,
        }),
    );
  }
  const rank = shapeOf(arrayAt(form, path)).length === 2 ? 2 : 1;
  const remove = removeButton(`the ${name}`, () => form.change([[path, undefined]]));
  if (isFormula(form, path)) return row(caption, formulaField(form, path, caption), remove);
  return row(caption, grid(form, path, caption, { rank, numbered: true }), remove);
}
