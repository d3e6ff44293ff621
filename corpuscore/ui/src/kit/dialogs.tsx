// A dialog may be opened from a table's row, which must not take its clicks and keys.
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { useToast } from "../state";
import { Button, type ButtonProps } from "./actions";
import { Toasts } from "./feedback";

const stopPropagation = (event: Event) => event.stopPropagation();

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
      onClick={stopPropagation}
      onDblClick={stopPropagation}
      onKeyDown={stopPropagation}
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

/** The foot of a dialog's form: Cancel, and the button that submits it. */
export function SubmitOrCancel({ onCancel, ...submit }: ButtonProps & { onCancel(): void }) {
  return (
    <footer>
      <Button onClick={onCancel}>Cancel</Button>
      <Button kind="primary" submit {...submit} />
    </footer>
  );
}

interface ConfirmProps {
  title: string;
  verb: string;
  onConfirm(): Promise<unknown>;
  children: ComponentChildren;
}

/** Asks before something that cannot be undone. */
export function Confirm(props: ConfirmProps & { onClose(): void }) {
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

/** A button that asks first. */
export function ConfirmButton({ button, ...question }: ConfirmProps & { button: ButtonProps }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {isAsking && <Confirm {...question} onClose={() => setAsking(false)} />}
    </>
  );
}

/** Deletes a named item of a list, after asking. `children` say what is lost. */
export function DeleteButton({
  name,
  ...question
}: Pick<ConfirmProps, "onConfirm" | "children"> & { name: string }) {
  return (
    <ConfirmButton
      button={{ small: true, writes: true, kind: "quiet", icon: "trash", label: `Delete ${name}` }}
      title={`Delete ${name}?`}
      verb="Delete for good"
      {...question}
    />
  );
}
