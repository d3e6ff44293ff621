import { DirectedGraph } from "graphology";
import Sigma from "sigma";
import type { NodeLabelDrawingFunction } from "sigma/rendering";

import { mix, type Colouring } from "./colours";
import type { Shape } from "./layout";

export interface Look {
  names: string[];
  colouring: Colouring;
  isDark: boolean;
  /** A node to show with its neighbours alone. */
  focus?: number;
  /** An entry of the legend to show alone. */
  entry?: number;
}

export const FONT = "system-ui, sans-serif";
export const inkOf = (isDark: boolean) =>
  isDark ? { paper: "#1b2023", text: "#e4e8e9" } : { paper: "#ffffff", text: "#1d2527" };

/** A network drawn with WebGL. Nodes and edges go by their places in `shape`. */
export class Picture {
  readonly sigma: Sigma;
  readonly graph = new DirectedGraph();
  private hoveredEdge?: string;
  private isLit: (node: number) => boolean = () => true;
  private shades: { node: string; edge: string }[] = [];

  /** `scale` enlarges everything, for an image with more pixels than the screen has. */
  constructor(
    container: HTMLElement,
    readonly shape: Shape,
    public positions: Float32Array,
    public look: Look,
    private scale = 1,
  ) {
    const { order, ends, indegrees, weights } = shape;
    const most = indegrees.reduce((one, other) => Math.max(one, other), 1);
    const smallest = Math.max(1.2, Math.min(5, 50 / Math.sqrt(order)));
    const largest = Math.min(order > 1500 ? 12 : 18, smallest + 3 * Math.sqrt(most));
    // The most cited come last, and so lie on top.
    for (const node of [...indegrees.keys()].sort((a, b) => indegrees[a]! - indegrees[b]!)) {
      const size = smallest + (largest - smallest) * Math.sqrt(indegrees[node]! / most);
      this.graph.addNode(node, { size: size * scale });
    }
    for (let edge = 0; edge < weights.length; edge++) {
      this.graph.addEdgeWithKey(edge, ends[2 * edge], ends[2 * edge + 1], { edge });
    }
    this.graph.updateEachNodeAttributes(this.placed);
    this.prepare();
    this.sigma = new Sigma(this.graph, container, {
      allowInvalidContainer: true,
      enableEdgeEvents: scale === 1,
      hideEdgesOnMove: weights.length > 10_000,
      minEdgeThickness: 0.8 * scale,
      labelDensity: 0.7,
      labelGridCellSize: 110 * scale,
      labelRenderedSizeThreshold: (order > 60 ? smallest * 1.6 : 0) * scale,
      stagePadding: 36 * scale,
      minCameraRatio: 0.02,
      maxCameraRatio: 4,
      zIndex: true,
      defaultDrawNodeLabel: this.drawLabel,
      defaultDrawNodeHover: (context, node, settings) =>
        this.drawLabel(context, { ...node, label: this.look.names[+node.key]! }, settings),
      nodeReducer: this.styleNode,
      edgeReducer: this.styleEdge,
    });
    this.sigma.on("enterEdge", ({ edge }) => this.hover(edge));
    this.sigma.on("leaveEdge", () => this.hover(undefined));
    this.sigma.on("enterNode", () => (container.style.cursor = "pointer"));
    this.sigma.on("leaveNode", () => (container.style.cursor = ""));
  }

  moveTo(positions: Float32Array): void {
    if (positions === this.positions) return;
    this.positions = positions;
    this.graph.updateEachNodeAttributes(this.placed, { attributes: ["x", "y"] });
  }

  show(look: Look): void {
    if (look === this.look) return;
    this.look = look;
    this.prepare();
    this.sigma.scheduleRefresh();
  }

  private placed = (node: string, attributes: object) => ({
    ...attributes,
    x: this.positions[2 * +node],
    y: this.positions[2 * +node + 1],
  });

  private prepare(): void {
    const { focus, entry, colouring, isDark } = this.look;
    const near =
      focus !== undefined && new Set([focus, ...this.graph.neighbors(focus).map(Number)]);
    this.isLit = (node) =>
      near ? near.has(node) : entry === undefined || colouring.entryOf[node] === entry;
    // Opaque and pale: translucent edges would add up to a blot where they are many.
    const paleness = Math.min(0.86, 0.4 + Math.log10(this.graph.size + 1) / 10);
    const { paper } = inkOf(isDark);
    this.shades = colouring.legend.map(({ colour }) => ({
      node: colour,
      edge: mix(colour, paper, paleness),
    }));
  }

  private shadeOf = (node: number) => this.shades[this.look.colouring.entryOf[node]!]!;

  private styleNode = (key: string, attributes: object) => {
    const node = +key;
    if (!this.isLit(node))
      return { ...attributes, color: this.look.isDark ? "#2b3236" : "#ebedec", zIndex: 0 };
    const [label, highlighted] = [this.look.names[node], node === this.look.focus];
    return { ...attributes, label, highlighted, color: this.shadeOf(node).node, zIndex: 1 };
  };

  private styleEdge = (key: string) => {
    const { ends, weights } = this.shape;
    const [source, target] = [ends[2 * +key]!, ends[2 * +key + 1]!];
    const { focus, isDark } = this.look;
    const isOwn = source === focus || target === focus;
    if (focus === undefined ? !this.isLit(source) || !this.isLit(target) : !isOwn)
      return { hidden: true };
    const isSparse = isOwn || weights.length < 300;
    const size = this.scale * (isSparse ? 1.2 + Math.log10(weights[+key]!) : 0.5);
    const { node, edge } = this.shadeOf(source);
    const { paper, text } = inkOf(isDark);
    const color = key === this.hoveredEdge ? text : isOwn ? mix(node, paper, 0.45) : edge;
    return { size, color, type: isSparse ? "arrow" : "line" };
  };

  private hover(edge: string | undefined): void {
    const edges = [this.hoveredEdge, edge].filter((one) => one !== undefined);
    this.hoveredEdge = edge;
    this.sigma.getContainer().style.cursor = edge ? "pointer" : "";
    this.sigma.refresh({ partialGraph: { edges }, skipIndexation: true, schedule: true });
  }

  private drawLabel: NodeLabelDrawingFunction = (context, { label, x, y, size }) => {
    if (!label) return;
    const { paper, text } = inkOf(this.look.isDark);
    const place = [x, y + size + 12 * this.scale] as const;
    context.save();
    Object.assign(context, {
      font: `500 ${11.5 * this.scale}px ${FONT}`,
      textAlign: "center",
      lineJoin: "round",
    });
    Object.assign(context, { lineWidth: 3 * this.scale, strokeStyle: paper, fillStyle: text });
    context.strokeText(label, ...place);
    context.fillText(label, ...place);
    context.restore();
  };
}
