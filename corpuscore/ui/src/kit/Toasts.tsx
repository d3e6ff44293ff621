import { Store } from "../app/store";
import { Icon } from "./Icon";

interface Toast {
  message: string;
  tone?: "error";
  action?: { label: string; run(): unknown };
}

// One at a time: an older "Undo" would take back another step than the one that it names.
const shown = new Store<Toast | null>(null);
let timer: number | undefined;

export function toast(message: string, options: Omit<Toast, "message"> = {}): void {
  shown.set({ message, ...options });
  clearTimeout(timer);
  timer = setTimeout(dismissToast, options.tone === "error" ? 20_000 : 7000);
}

export const dismissToast = () => shown.set(null);

export function Toasts() {
  const current = shown.use();
  return (
    <div class="toasts" role="status">
      {current && (
        <div class={`toast ${current.tone ?? ""}`}>
          <span>{current.message}</span>
          {current.action && (
            <button
              onClick={() => {
                dismissToast();
                current.action?.run();
              }}
            >
              {current.action.label}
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

export const useToast = () => shown.use();
