// The box in the page, and the pass that it holds for the page's form.

import { Dialog } from "./dialog.ts";
import { element } from "./dom.ts";
import type { Gate } from "./gate.ts";
import css from "./widget.css";
import { words } from "./words.ts";

/** A function, or the name of a global one. */
type Callback = string | ((value?: string) => void);

export interface Options {
  sitekey?: string;
  theme?: string;
  callback?: Callback;
  "expired-callback"?: Callback;
  "error-callback"?: Callback;
}

export function call(callback: Callback | undefined | null, value?: string): void {
  const found = typeof callback === "string" ? Reflect.get(window, callback) : callback;
  // The page's own errors are not the widget's.
  if (typeof found === "function") queueMicrotask(() => found(value));
}

// A constructed sheet is allowed by a CSP without unsafe-inline.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

export class Widget {
  readonly #host = element("div");
  readonly #field = element("input", { type: "hidden", name: "g-recaptcha-response" });
  readonly #box = element("button", { type: "button", role: "checkbox", class: "box" }, words.start);
  readonly #note = element("span", { role: "status", class: "note" });
  readonly #dialog: Dialog;
  #expiry?: number;

  constructor(gate: Gate, container: Element, options: Options) {
    this.#dialog = new Dialog(gate, options.sitekey ?? "", {
      passed: (response, seconds) => {
        this.#hold(response, words.solved);
        this.#expiry = setTimeout(() => {
          this.#hold("", words.lapsed);
          call(options["expired-callback"]);
        }, 1000 * seconds);
        call(options.callback, response);
      },
      failed: (code) => call(options["error-callback"], code),
    });
    const frame = element("div", { class: "frame", "data-theme": options.theme ?? "light" });
    frame.append(this.#box, this.#note, element("span", { class: "brand" }, "Gestalt"), this.#dialog.node);
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(frame);
    this.#box.onclick = () => {
      if (!this.response) this.#dialog.open();
    };
    this.#hold("", "");
    container.append(this.#host, this.#field);
  }

  get response(): string {
    return this.#field.value;
  }

  reset(): void {
    this.#dialog.reset();
    this.#hold("", "");
  }

  remove(): void {
    this.reset();
    this.#host.remove();
    this.#field.remove();
  }

  #hold(response: string, note: string): void {
    clearTimeout(this.#expiry);
    this.#field.value = response;
    this.#box.ariaChecked = String(response !== "");
    this.#note.textContent = note;
  }
}
