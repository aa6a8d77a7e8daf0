// An order of a module's functions that suits gzip, which finds repeats only within the last 32 kB.

/** Functions are alike if they share runs of so many bytes. */
const RUN = 5;
/** After so many bytes, a function that has been placed counts for 1/e as much. */
const REACH = 24_000;
/** A call to a function with a lower index takes one byte less. */
const SHORT_INDICES = 128;
const CODE_SECTION = 10;

/**
 * A module that has no names, with names that sort in a good order: Binaryen takes an order in no other form.
 * The functions with short indices stay where they are.
 */
export function namedInOrder(bytes) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  const imported = imports.filter(({ kind }) => kind === "function").length;
  const order = bySimilarity(functionBodies(bytes), SHORT_INDICES - imported);
  const names = [];
  order.forEach((index, place) => {
    names[index] = [...leb128(imported + index), ...sized(Buffer.from(String(place).padStart(6, "0")))];
  });
  const functionNames = [1, ...sized([...leb128(names.length), ...names.flat()])];
  return Buffer.concat([
    bytes,
    Buffer.from([0, ...sized([...sized(Buffer.from("name")), ...functionNames])]),
  ]);
}

/** The indices of `bodies`: the first `kept` in their order, and then always the one most like those just before it. */
function bySimilarity(bodies, kept) {
  const sharers = sharersOfRuns(bodies);
  // A long function shares more runs by chance.
  const scales = sharers.map((runs) => (runs.length + 20) ** -0.75);
  const likeness = new Float64Array(bodies.length);
  const left = new Set(bodies.keys());
  const likest = () => {
    let [best] = left;
    for (const index of left)
      if (likeness[index] * scales[index] > likeness[best] * scales[best]) best = index;
    return best;
  };
  const order = [];
  while (left.size > 0) {
    const next = order.length < kept ? order.length : likest();
    order.push(next);
    left.delete(next);
    const fading = Math.exp(-bodies[next].length / REACH);
    for (let index = 0; index < likeness.length; index++) likeness[index] *= fading;
    // A common run would be found wherever the function stood, so a rare one counts for more.
    for (const indices of sharers[next]) for (const index of indices) likeness[index] += 1 / indices.length;
  }
  return order;
}

/** For each body and each distinct run in it, the indices of all the bodies with that run. */
function sharersOfRuns(bodies) {
  const byRun = new Map();
  return bodies.map((body, index) => {
    const text = Buffer.from(body).toString("latin1");
    const runs = new Set(Array.from({ length: text.length - RUN + 1 }, (_, at) => text.slice(at, at + RUN)));
    return [...runs].map((run) => {
      if (!byRun.has(run)) byRun.set(run, []);
      byRun.get(run).push(index);
      return byRun.get(run);
    });
  });
}

function functionBodies(bytes) {
  // After the magic number and the version, each section is its id, its length and its contents.
  let at = 8;
  const number = () => {
    const byte = bytes[at++];
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const contents = () => {
    const length = number();
    at += length;
    return bytes.subarray(at - length, at);
  };
  while (bytes[at++] !== CODE_SECTION) contents();
  number();
  return Array.from({ length: number() }, contents);
}

const leb128 = (number) => (number < 128 ? [number] : [128 + (number % 128), ...leb128(number >> 7)]);
const sized = (bytes) => [...leb128(bytes.length), ...bytes];
