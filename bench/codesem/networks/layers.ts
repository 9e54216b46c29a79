/**
 * The two building blocks. States have the shape [programs, nodes, width]. jax-js counts references: each use of an
 * array but its last takes `.ref`. These run only while it traces, when a reference too many holds no memory.
 */

import { nn, numpy as np } from "@jax-js/jax";

export type Tensor = np.Array;
export type Weights = Record<string, Tensor>;
export type Shapes = Record<string, number[]>;

export function denseShapes(name: string, inputs: number, outputs: number): Shapes {
  return { [name]: [inputs, outputs], [`${name} bias`]: [outputs] };
}

export function dense(weights: Weights, name: string, input: Tensor): Tensor {
  return np.matmul(input.ref, weights[name]!.ref).add(weights[`${name} bias`]!.ref);
}

export function transformerShapes(layer: string, width: number): Shapes {
  const square = ["query", "key", "value", "output"].map((name) => denseShapes(`${layer} ${name}`, width, width));
  return Object.assign(
    { ...denseShapes(`${layer} widen`, width, 4 * width), ...denseShapes(`${layer} narrow`, 4 * width, width) },
    ...square,
  ) as Shapes;
}

/** Normalised before each half, which trains without a warm-up. `present` is 1 for a node and 0 for padding. */
export function transformerLayer(
  weights: Weights,
  layer: string,
  states: Tensor,
  present: Tensor,
  heads: number,
): Tensor {
  const [programs, nodes, width] = states.shape as [number, number, number];
  const normalised = nn.standardize(states.ref);
  const byHead = (name: string, order: number[]): Tensor =>
    dense(weights, `${layer} ${name}`, normalised)
      .reshape([programs, nodes, heads, width / heads])
      .transpose(order);
  const queries = byHead("query", [0, 2, 1, 3]).mul((width / heads) ** -0.5);
  const padding = present.ref.sub(1).mul(1e4).reshape([programs, 1, 1, nodes]);
  const attention = nn.softmax(np.matmul(queries, byHead("key", [0, 2, 3, 1])).add(padding));
  const mixed = np.matmul(attention, byHead("value", [0, 2, 1, 3])).transpose([0, 2, 1, 3]);
  const attended = states.ref.add(dense(weights, `${layer} output`, mixed.reshape(states.shape)));
  const widened = nn.relu(dense(weights, `${layer} widen`, nn.standardize(attended.ref)));
  return attended.add(dense(weights, `${layer} narrow`, widened));
}

export function gatedGraphShapes(layer: string, width: number, channels: number): Shapes {
  const gates = ["update", "reset", "candidate"].flatMap((gate) =>
    ["message", "state"].map((source) => denseShapes(`${layer} ${gate} ${source}`, width, width)),
  );
  return Object.assign(denseShapes(`${layer} message`, channels * width, width), ...gates) as Shapes;
}

/**
 * Each node takes the mean of its neighbours on each channel (a kind of edge, in one direction), and a GRU folds them
 * into its state. `adjacency` is [programs, nodes × channels, nodes]: the library multiplies faster than it scatters.
 */
export function gatedGraphLayer(weights: Weights, layer: string, states: Tensor, adjacency: Tensor): Tensor {
  const [programs, nodes] = states.shape as [number, number];
  const neighbours = np.matmul(adjacency.ref, states.ref).reshape([programs, nodes, -1]);
  const message = dense(weights, `${layer} message`, neighbours);
  const gate = (name: string, state: Tensor): Tensor =>
    dense(weights, `${layer} ${name} message`, message).add(dense(weights, `${layer} ${name} state`, state));
  const candidate = np.tanh(gate("candidate", nn.sigmoid(gate("reset", states)).mul(states.ref)));
  return nn.sigmoid(gate("update", states)).mul(candidate.sub(states.ref)).add(states.ref);
}
