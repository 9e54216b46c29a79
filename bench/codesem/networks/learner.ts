/** A network's weights on the device, and Adam. */

import { jit, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import type { Tensor, Weights } from "./layers.js";
import { answer, type Architecture, type Batch, loss, shapesOf, type Tensors, tensorsOf } from "./network.js";

export type Values = Record<string, Float32Array<ArrayBuffer>>;

/** Adam's running means of the gradients and of their squares are absent before its first step. */
export interface Snapshot {
  weights: Values;
  means?: Values;
  squares?: Values;
}

type State = Record<keyof Snapshot, Weights>;

const [meanDecay, squareDecay] = [0.9, 0.999];

export class Learner {
  private state: State;
  private readonly update;
  private readonly forward;

  constructor(
    private readonly architecture: Architecture,
    snapshot: Snapshot,
  ) {
    this.state = this.stateOf(snapshot);
    this.forward = jit((weights: Weights, batch: Tensors) => answer(architecture, weights, batch));
    this.update = jit((state: State, batch: Tensors, rate: Tensor): [Tensor, State] => {
      const [value, gradients] = valueAndGrad((own: Weights) => loss(architecture, own, batch))(
        tree.ref(state.weights),
      );
      const next: State = { weights: {}, means: {}, squares: {} };
      for (const [name, gradient] of Object.entries(gradients)) {
        const mean = state.means[name]!.mul(meanDecay).add(gradient.ref.mul(1 - meanDecay));
        const square = state.squares[name]!.mul(squareDecay).add(np.square(gradient).mul(1 - squareDecay));
        next.weights[name] = state.weights[name]!.sub(mean.ref.mul(rate.ref).div(np.sqrt(square.ref).add(1e-8)));
        [next.means[name], next.squares[name]] = [mean, square];
      }
      return [value, next];
    });
  }

  /** Gives the batch's loss. `step` counts from 1. */
  async learn(batch: Batch, rate: number, step: number): Promise<number> {
    const unbiased = np.array(
      new Float32Array([(rate * Math.sqrt(1 - squareDecay ** step)) / (1 - meanDecay ** step)]),
    );
    const [value, next] = this.update(this.state, tensorsOf(this.architecture, batch), unbiased);
    this.state = next;
    return (await value.data())[0]!;
  }

  /** The likeliest class for each of the head's questions. */
  async classify(batch: Batch, head: string): Promise<number[]> {
    const answers = this.forward(tree.ref(this.state.weights), tensorsOf(this.architecture, batch));
    return [...(await np.argmax(answers[head]!, 1).data())];
  }

  async snapshot(): Promise<Snapshot> {
    const read = async (tensors: Weights): Promise<Values> => {
      const values: Values = {};
      for (const [name, tensor] of Object.entries(tensors)) values[name] = Float32Array.from(await tensor.ref.data());
      return values;
    };
    const { weights, means, squares } = this.state;
    return { weights: await read(weights), means: await read(means), squares: await read(squares) };
  }

  restore(snapshot: Snapshot): void {
    tree.dispose(this.state);
    this.state = this.stateOf(snapshot);
  }

  dispose(): void {
    tree.dispose(this.state);
    this.update.dispose();
    this.forward.dispose();
  }

  private stateOf({ weights, means, squares }: Snapshot): State {
    const shapes = Object.entries(shapesOf(this.architecture));
    const write = (values: Values | undefined): Weights =>
      Object.fromEntries(
        shapes.map(([name, shape]) => [
          name,
          values
            ? np.array(new Float32Array(values[name]!), { shape })
            : np.array(new Float32Array(weights[name]!.length), { shape }),
        ]),
      );
    return { weights: write(weights), means: write(means), squares: write(squares) };
  }
}
