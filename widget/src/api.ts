// The script's entry point: the global API, in the shape of reCAPTCHA's.

import { Gate } from "./gate.ts";
import { call, type Options, Widget } from "./widget.ts";

const script = new URL((document.currentScript as HTMLScriptElement).src);
const gate = new Gate(new URL(".", script).href.slice(0, -1));
/** A widget's id is its place here. A removed one leaves a hole. */
const widgets: ({ widget: Widget; container: Element } | undefined)[] = [];

function find(id?: number): Widget {
  const entry = id === undefined ? widgets.find(Boolean) : widgets[id];
  if (!entry) throw new Error(`Gestalt: there is no widget ${id ?? "on this page"}`);
  return entry.widget;
}

function render(target: Element | string, options: Options = {}): number {
  const container = typeof target === "string" ? document.getElementById(target) : target;
  if (!container) throw new Error(`Gestalt: there is no element with the id ${target}`);
  const existing = widgets.findIndex((entry) => entry?.container === container);
  if (existing >= 0) remove(existing);
  const data = [...container.attributes].filter(({ name }) => name.startsWith("data-"));
  const declared = Object.fromEntries(data.map(({ name, value }) => [name.slice("data-".length), value]));
  return widgets.push({ container, widget: new Widget(gate, container, { ...declared, ...options }) }) - 1;
}

function remove(id = widgets.findIndex(Boolean)): void {
  widgets[id]?.widget.remove();
  widgets[id] = undefined;
}

function ready(callback: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", callback);
  else queueMicrotask(callback);
}

// A page may load the script twice.
if (!Reflect.get(window, "gestalt")?.render) {
  const api = {
    render,
    remove,
    ready,
    reset: (id?: number) => find(id).reset(),
    getResponse: (id?: number) => find(id).response,
  };
  Object.assign(window, { gestalt: api, grecaptcha: api });
  ready(() => {
    if (script.searchParams.get("render") !== "explicit") {
      for (const container of document.querySelectorAll(".g-recaptcha[data-sitekey]")) {
        if (!widgets.some((entry) => entry?.container === container)) render(container);
      }
    }
    call(script.searchParams.get("onload"));
  });
}
