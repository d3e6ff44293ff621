import type { Block } from "../../api/generated";

export type Tag = Block["tag"];
export type Mode = "main" | "prose";

export const TAG_NAMES: Record<Tag, string> = {
  0: "Tie",
  1: "Boilerplate",
  2: "Neutral",
  3: "Running text",
};

export const isKept = (tag: Tag | undefined, mode: Mode) =>
  tag === 3 || (tag === 2 && mode === "main");

export const score = (value: number | null) => (value === null ? "–" : value.toFixed(3));
