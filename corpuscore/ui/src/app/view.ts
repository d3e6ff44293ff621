import type { ComponentType } from "preact";

import type { EntityDetails } from "../api/generated";
import type { IconName } from "../kit/Icon";

export const GROUPS = ["Build", "Study", "Keep"] as const;

/** What src/views/NAME/view.tsx exports as `view`. The build finds it there. */
export interface View {
  /** Its part of the address. */
  path: string;
  title: string;
  group: (typeof GROUPS)[number];
  /** Its place in the group. */
  order: number;
  icon: IconName;
  Page: ComponentType;
  /** Shown beside its title in the menu. */
  Badge?: ComponentType;
  /** A tab that it adds to every web entity's page. */
  entityTab?: { title: string; Panel: ComponentType<{ entity: EntityDetails }> };
  /** A way to colour the network that it adds, from a text that the user types. */
  networkColouring?: NetworkColouring;
}

export interface NetworkColouring {
  label: string;
  placeholder: string;
  /** What the numbers are, for the legend: "matching pages". */
  unit: string;
  /** A number by entity id. Those left out are grey. */
  values(text: string, signal: AbortSignal): Promise<Map<number, number>>;
}

export const views: View[] = [];

export function registerViews(found: View[]): void {
  views.push(...found.toSorted((one, other) => one.order - other.order));
}
