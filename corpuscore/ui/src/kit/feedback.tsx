// What the application says about itself: notices, toasts, and empty, loading or failed states.
import type { ComponentChildren } from "preact";

import type { Answer } from "../api";
import { dismissToast, useToast } from "../state";
import { Button } from "./actions";
import { Icon, type IconName } from "./Icon";

export function Notice(props: {
  tone?: "warning" | "error" | "good";
  /** A button at its end. */
  action?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${props.tone ?? ""}`} role={props.tone === "error" ? "alert" : undefined}>
      {props.action ? (
        <div class="row">
          <span class="grow">{props.children}</span>
          {props.action}
        </div>
      ) : (
        props.children
      )}
    </div>
  );
}

/** Says why there is nothing to see, and what to do about it. */
export function Empty(props: {
  title: string;
  icon?: IconName;
  children?: ComponentChildren;
  action?: ComponentChildren;
}) {
  return (
    <div class="state">
      {props.icon && <Icon name={props.icon} />}
      <strong>{props.title}</strong>
      {props.children && <p class="muted">{props.children}</p>}
      {props.action && <div class="row">{props.action}</div>}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      <span class="muted">{label}</span>
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?(): void }) {
  return (
    <div class="state failure" role="alert">
      <Icon name="alert" />
      <p>{error.message}</p>
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

/** The loading and error states of an answer, and then its content. */
export function Loaded<T>(props: { answer: Answer<T>; children(data: T): ComponentChildren }) {
  const { data, error, reload } = props.answer;
  if (error) return <Failure error={error} retry={reload} />;
  return data === undefined ? <Loading /> : <>{props.children(data)}</>;
}

export function Toasts() {
  const current = useToast();
  return (
    <div class="toasts" role="status">
      {current && (
        <div class={`toast ${current.tone ?? ""}`}>
          <span>{current.message}</span>
          {current.undo && (
            <button
              onClick={() => {
                dismissToast();
                current.undo?.run();
              }}
            >
              Undo
            </button>
          )}
          <button aria-label="Dismiss" onClick={dismissToast}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
