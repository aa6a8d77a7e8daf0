/** The tables of a decision process that is written out: its transitions, rewards, features and episodes. */

import type { Child } from "../../view/dom.ts";
import { arrayAt, type Nested, replacing, resized, resizedProbabilities, shapeOf } from "../arrays.ts";
import { arrayField, kindChoice, listField, stepper } from "../fields.ts";
import type { Form } from "../form.ts";
import { grid, gridStack } from "../grid.ts";
import { addButton, hint, removeButton, row } from "../layout.ts";
import { type Shaped, shaped, sizeRow } from "../shapes.ts";
import type { Edit, Tree } from "../tree.ts";

export const SMALLEST = {
  transition: [
    [0.5, 0.5],
    [0.5, 0.5],
  ],
  reward: [0, 1],
};
const REWARDS = { 0: "always the same", 1: "by state", 2: "by state and action", 3: "by transition" };

/** The transition matrix of each action. */
function kernels(tree: Tree): Nested[][] {
  const transition = arrayAt(tree, "mdp.transition");
  return (shapeOf(transition).length === 3 ? transition : [transition]) as Nested[][];
}

export function sizes(tree: Tree): { states: number; actions: number } {
  const random = tree.table("mdp.random");
  const count = (value: unknown) => Math.min(Math.max(Math.round(Number(value)) || 1, 1), 256);
  if (tree.has("mdp.random")) return { states: count(random.states), actions: count(random.actions ?? 2) };
  const all = kernels(tree);
  return { states: shapeOf(all[0])[0] ?? 1, actions: all.length };
}

export function oneFeatureEach(tree: Tree): number[][] {
  return Array.from({ length: sizes(tree).states }, (_, state) => [state + 1]);
}

export function isFormula(tree: Tree, path: string): boolean {
  const value = tree.get(path);
  return typeof value === "string" && (/^\s*softmax/.test(value) || !Array.isArray(arrayAt(tree, path)));
}

function size(form: Form, counted: "states" | "actions"): HTMLElement {
  return stepper(form, counted, {
    key: `mdp.transition ${counted}`,
    kindOf: (tree) => sizes(tree)[counted],
    to: (tree, count) => {
      const old = kernels(tree);
      const { states, actions } = Object.assign(sizes(tree), { [counted]: count });
      const all = Array.from({ length: actions }, (_, at) =>
        resizedProbabilities(old[at] ?? old[0], states, states),
      );
      return [["mdp.transition", actions === 1 ? all[0] : all], ...fitting(tree, states, actions)];
    },
  });
}

/** The features by state. The starts have one entry for each feature. */
const FEATURES: Shaped = {
  path: "mdp.features",
  shape: (tree) => [sizes(tree).states, shapeOf(arrayAt(tree, "mdp.features"))[1] ?? 1],
  resizing: (tree, shape) => {
    const starts = ["mdp.x0", "mdp.y0"].filter((path) => Array.isArray(arrayAt(tree, path)));
    return [
      ...shaped("mdp.features").resizing(tree, shape),
      ...starts.flatMap((path) => shaped(path).resizing(tree, [shape[1]])),
    ];
  },
};

export function written(form: Form): Child[] {
  const onReshape = ([count]: number[]) => fitting(form, count, 1);
  const transition =
    shapeOf(arrayAt(form, "mdp.transition")).length === 3
      ? gridStack(form, "mdp.transition", "Transition", "action", "square")
      : grid(form, "mdp.transition", "Transition", { rank: 2, numbered: true, shapes: "square", onReshape });
  const isOptional = form.kind === "lines";
  const addFeatures = () => form.change([["mdp.features", oneFeatureEach(form)]]);
  return [
    row("States", size(form, "states")),
    row("Actions", size(form, "actions")),
    row("Transition", transition),
    hint("Each row lists the probabilities of leaving one state. Paste a matrix into the first cell."),
    ...reward(form),
    ...(isOptional && !form.has("mdp.features")
      ? [row("Features", addButton("features", addFeatures))]
      : [
          sizeRow(form, "Features", "the features", FEATURES, 1),
          row(
            "By state",
            grid(form, "mdp.features", "Features", { rank: 2, numbered: true }),
            isOptional && removeButton("the features", () => form.remove("mdp.features")),
          ),
        ]),
    row("Terminal states", listField(form, "mdp.terminal", "Terminal states", "none")),
    vectorRow(form, "mdp.start", "First state", "for episodes"),
  ];
}

/** One number, or a grid where a list was given. */
export function vectorRow(form: Form, path: string, caption: string, placeholder: string): HTMLElement {
  const isList = Array.isArray(arrayAt(form, path));
  return isList
    ? row(caption, grid(form, path, caption, { rank: 1 }))
    : row(caption, arrayField(form, path, caption, { placeholder }));
}

/** Which of `REWARDS` the reward is. With one action, a transition needs no index for it. */
function rewardKind(tree: Tree): number {
  const shape = shapeOf(arrayAt(tree, "mdp.reward"));
  return shape.length === 2 && sizes(tree).actions === 1 && shape[1] > 1 ? 3 : Math.min(shape.length, 3);
}

/**
 * The reward as another kind, or for other numbers of states and actions. Each state keeps its own. Where an index goes,
 * that is the reward of the first action, and of the first state that this can lead to.
 */
function rewardAs(tree: Tree, kind: number, states: number, actions: number): Nested {
  const [old, from, all] = [arrayAt(tree, "mdp.reward"), rewardKind(tree), kernels(tree)];
  const entry = (array: Nested | undefined, ...indices: number[]) =>
    indices.reduce((part, index) => (Array.isArray(part) ? part[index] : undefined), array);
  const of = (state: number, action = 0, next?: number): Nested => {
    const reached =
      next ??
      Math.max(
        0,
        [entry(all, action, state)].flat().findIndex((probability) => probability !== 0),
      );
    const transition =
      shapeOf(old).length === 3 ? [action, state, reached] : [action > 0 ? -1 : state, reached];
    return entry(old, ...[[], [state], [state, action], transition][from]) ?? 0;
  };
  const each = (length: number, item: (index: number) => Nested) =>
    Array.from({ length }, (_, at) => item(at));
  if (kind === 0) return of(0);
  if (kind < 3)
    return each(states, (state) => (kind === 1 ? of(state) : each(actions, (action) => of(state, action))));
  const tables = each(actions, (action) =>
    each(states, (state) => each(states, (next) => of(state, action, next))),
  );
  return actions === 1 ? tables[0] : tables;
}

function reward(form: Form): Child[] {
  const kinds = kindChoice(form, "Kind of reward", REWARDS, {
    key: "mdp.reward kind",
    kindOf: (tree) => `${rewardKind(tree)}`,
    to: (tree, kind) => [
      ["mdp.reward", rewardAs(tree, Number(kind), sizes(tree).states, sizes(tree).actions)],
    ],
  });
  const rank = shapeOf(arrayAt(form, "mdp.reward")).length;
  if (rank === 0) return [row("Reward", kinds, arrayField(form, "mdp.reward", "Reward"))];
  const entries =
    rank > 2
      ? gridStack(form, "mdp.reward", "Reward", "action", "square")
      : grid(form, "mdp.reward", "Reward", { rank: rank === 2 ? 2 : 1, numbered: true, shapes: "any" });
  return [row("Reward", kinds), row("", entries)];
}

/** The edits that fit the rewards, features, policies and first state to new numbers of states and actions. */
function fitting(tree: Tree, states: number, actions: number): Edit[] {
  const fits: Record<string, (old: Nested, rank: number) => Nested> = {
    features: (old, rank) => resized(old, rank === 1 ? [states] : [states, shapeOf(old)[1] ?? 1]),
    start: (old, rank) => (rank === 0 ? old : resized(old, [states])),
    behavior: (old, rank) =>
      rank === 1 ? resized(old, [actions]) : resizedProbabilities(old, states, actions),
  };
  fits.target = fits.behavior;
  const given = Object.keys(fits).filter((key) => tree.has(`mdp.${key}`) && !isFormula(tree, `mdp.${key}`));
  const edits = (key: string) => {
    const old = arrayAt(tree, `mdp.${key}`);
    return replacing(tree, `mdp.${key}`, fits[key](old, shapeOf(old).length));
  };
  const rewards = rewardAs(tree, rewardKind(tree), states, actions);
  return [...replacing(tree, "mdp.reward", rewards), ...given.flatMap(edits)];
}
