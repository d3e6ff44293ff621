declare module "*.css";

// The layout's single step, which its package ships without types.
declare module "graphology-layout-forceatlas2/iterate.js" {
  export default function iterate(settings: object, nodes: Float32Array, edges: Float32Array): void;
}
declare module "graphology-layout-forceatlas2/helpers.js" {
  export function graphToByteArrays(
    graph: import("graphology").default,
    weightOf: (edge: string, attributes: { pull: number }) => number,
  ): { nodes: Float32Array; edges: Float32Array };
}
declare module "graphology-layout-forceatlas2/defaults.js" {
  const settings: object;
  export default settings;
}
