import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

import { withErrorToast } from "../api";
import { useSession } from "../state";
import { Icon, type IconName } from "./Icon";

export interface ButtonProps {
  children?: ComponentChildren;
  /** While its promise is pending the button is busy, and a failure is shown. */
  onClick?(): unknown;
  kind?: "primary" | "quiet" | "danger";
  icon?: IconName;
  /** Names a button that has only an icon, or tells apart buttons that read alike. */
  label?: string;
  small?: boolean;
  submit?: boolean;
  disabled?: boolean;
  /** It changes the corpus, so it is off for a token that may only read. */
  writes?: boolean;
}

export const READ_ONLY = "Your token may only read this corpus.";
const useIsReadOnly = (writes = true) => useSession()?.canWrite === false && writes;

export function Button(props: ButtonProps) {
  const [isBusy, setBusy] = useState(false);
  const isReadOnly = useIsReadOnly(!!props.writes);
  // A double click counts twice only on a button like "Zoom in", which neither writes nor waits.
  // Elsewhere its second click would act again, or on whatever has slid under the pointer.
  const mayRepeat = useRef(false);
  const click = async (event: MouseEvent) => {
    if (isBusy || (event.detail > 1 && !mayRepeat.current)) return event.preventDefault();
    const result = props.onClick?.();
    mayRepeat.current = !(props.writes || props.submit || result instanceof Promise);
    if (!(result instanceof Promise)) return;
    setBusy(true);
    await withErrorToast(() => result);
    setBusy(false);
  };
  return (
    <button
      type={props.submit ? "submit" : "button"}
      class={`button ${props.kind ?? ""} ${props.small ? "small" : ""} ${props.children ? "" : "square"}`}
      disabled={props.disabled || isReadOnly}
      aria-busy={isBusy}
      aria-label={props.label}
      title={isReadOnly ? READ_ONLY : props.label}
      onClick={click}
    >
      {props.icon && <Icon name={props.icon} />}
      {props.children}
    </button>
  );
}

/** A form whose `onSubmit` runs once at a time, and whose failure is shown. */
export function Form(props: {
  onSubmit(): unknown;
  class?: string;
  /** Its fields are off for a token that may only read. */
  writes?: boolean;
  children: ComponentChildren;
}) {
  const isReadOnly = useIsReadOnly(!!props.writes);
  const [isBusy, setBusy] = useState(false);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    await withErrorToast(async () => props.onSubmit());
    setBusy(false);
  };
  return (
    <form class={props.class ?? "stack"} aria-busy={isBusy} onSubmit={submit}>
      {isReadOnly ? <fieldset disabled>{props.children}</fieldset> : props.children}
    </form>
  );
}

/** A place to drop a file that goes into the corpus, or to click and choose one. */
export function FileDrop(props: { onFile(file: File): unknown; children: ComponentChildren }) {
  const [state, setState] = useState<"" | "over" | "busy">("");
  if (useIsReadOnly()) return <p class="muted">{READ_ONLY}</p>;
  const take = async (file: File | undefined) => {
    setState("busy");
    if (file) await withErrorToast(async () => props.onFile(file));
    setState("");
  };
  return (
    <label
      class={`file-drop ${state}`}
      onDragOver={(event) => {
        event.preventDefault();
        setState("over");
      }}
      onDragLeave={() => setState("")}
      onDrop={(event) => {
        event.preventDefault();
        void take(event.dataTransfer?.files[0]);
      }}
    >
      {state === "busy" ? <span class="spinner" /> : <Icon name="upload" />}
      <span>{props.children}</span>
      <input
        type="file"
        class="unseen"
        onChange={({ currentTarget: input }) =>
          take(input.files?.[0]).then(() => (input.value = ""))
        }
      />
    </label>
  );
}
