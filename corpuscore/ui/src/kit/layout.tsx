import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";

import type { Answer } from "../api/hooks";
import { route } from "../app/router";
import { Button } from "./actions";
import { Icon, type IconName } from "./Icon";
import { Toasts, useToast } from "./Toasts";

interface PageProps {
  title: string;
  /** A sentence under the title, on what the view is for. */
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  /** Take the window's height and no more, for a table or picture that scrolls by itself. */
  fill?: boolean;
  children?: ComponentChildren;
}

export function Page({ title, lead, actions, fill, children }: PageProps) {
  useEffect(() => {
    document.title = [title, route.value.corpus, "corpuscore"].filter(Boolean).join(" · ");
  }, [title]);
  return (
    <div class={`page ${fill ? "fill" : ""}`}>
      <header class="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card(props: Partial<Omit<PageProps, "fill">>) {
  return (
    <section class="card">
      {props.title && (
        <header>
          <div>
            <h2>{props.title}</h2>
            {props.lead && <p class="muted">{props.lead}</p>}
          </div>
          {props.actions && <div class="row">{props.actions}</div>}
        </header>
      )}
      {props.children}
    </section>
  );
}

/** A figure with its name. Put several in `<div class="stats">`. */
export function Stat(props: { label: string; value: string; note?: ComponentChildren }) {
  return (
    <div class="stat">
      <span class="muted">{props.label}</span>
      <strong>{props.value}</strong>
      {props.note && <small>{props.note}</small>}
    </div>
  );
}

export function Notice(props: {
  tone?: "warning" | "error" | "good";
  children: ComponentChildren;
}) {
  return (
    <div class={`notice ${props.tone ?? ""}`} role={props.tone === "error" ? "alert" : undefined}>
      {props.children}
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

// A dialog may be opened from a table's row, which must not take its clicks and keys.
const keepInside = (event: Event) => event.stopPropagation();

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: {
  title: string;
  onClose(): void;
  wide?: boolean;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const latest = useToast();
  const earlier = useRef(latest);
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current!, document.activeElement as HTMLElement | null];
    element.showModal();
    return () => {
      element.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={props.wide ? "wide" : ""}
      aria-labelledby={id}
      onClick={keepInside}
      onDblClick={keepInside}
      onKeyDown={keepInside}
      onClose={props.onClose}
    >
      <header>
        <h2 id={id}>{props.title}</h2>
        <Button kind="quiet" icon="close" label="Close" onClick={props.onClose} />
      </header>
      <div class="stack">{props.children}</div>
      {/* Everything outside a modal dialog is dimmed and inert, messages too. */}
      {latest !== earlier.current && <Toasts />}
    </dialog>
  );
}

/** Asks before something that cannot be undone. */
export function Confirm(props: {
  title: string;
  verb: string;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}) {
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <p>{props.children}</p>
      <footer>
        <Button onClick={props.onClose}>Keep</Button>
        <Button kind="danger" onClick={() => props.onConfirm().then(props.onClose)}>
          {props.verb}
        </Button>
      </footer>
    </Dialog>
  );
}
