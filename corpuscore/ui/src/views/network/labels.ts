export const FONT = '"Inter Variable", system-ui, sans-serif';

export interface Label {
  text: string;
  /** The middle of its top edge. */
  x: number;
  y: number;
}

interface Pen {
  context: CanvasRenderingContext2D;
  ink: { paper: string; text: string };
  scale: number;
}

export function writeLabel({ context, ink, scale }: Pen, { text, x, y }: Label): void {
  Object.assign(context, {
    font: `500 ${11.5 * scale}px ${FONT}`,
    textAlign: "center",
    textBaseline: "top",
  });
  Object.assign(context, {
    lineWidth: 3 * scale,
    lineJoin: "round",
    strokeStyle: ink.paper,
    fillStyle: ink.text,
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/** Write labels in the order given, leaving out each that would touch an earlier one. */
export function writeApart(pen: Pen, labels: Iterable<Label>, most: number): void {
  const written: (Label & { half: number })[] = [];
  let tries = most * 8;
  for (const label of labels) {
    if (written.length === most || !tries--) return;
    // Measuring every candidate would cost more than it gains.
    const half = (label.text.length * 3.2 + 6) * pen.scale;
    const touches = written.some(
      (other) =>
        Math.abs(other.x - label.x) < other.half + half &&
        Math.abs(other.y - label.y) < 22 * pen.scale,
    );
    if (touches) continue;
    written.push({ ...label, half });
    writeLabel(pen, label);
  }
}
