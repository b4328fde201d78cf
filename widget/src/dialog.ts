// The dialog in which a visitor works through challenges until one is passed.

import { element } from "./dom.ts";
import { type Form, formFor } from "./forms.ts";
import { type Challenge, type Gate, Refusal } from "./gate.ts";
import { words } from "./words.ts";

export interface Outcomes {
  passed(response: string, seconds: number): void;
  failed(code: string): void;
}

export class Dialog {
  readonly node: HTMLDialogElement;
  readonly #prompt = element("h2", { id: "prompt" });
  readonly #status = element("p", { role: "status" });
  readonly #stage = element("div", { class: "stage" });
  readonly #verify = element("button", { class: "verify" }, words.verify);
  readonly #gate: Gate;
  readonly #sitekey: string;
  readonly #outcomes: Outcomes;
  /** Ends the requests and timers of the step in progress. */
  #step = new AbortController();
  #current?: { challenge: Challenge; form: Form };

  constructor(gate: Gate, sitekey: string, outcomes: Outcomes) {
    this.#gate = gate;
    this.#sitekey = sitekey;
    this.#outcomes = outcomes;
    const another = element("button", { type: "button" }, words.another);
    const close = element("button", { type: "button", class: "close", "aria-label": words.close }, "×");
    const header = element("header", {}, this.#prompt, close);
    const form = element("form", {}, header, this.#status, this.#stage, element("footer", {}, another, this.#verify));
    this.node = element("dialog", { "aria-labelledby": "prompt" }, form);
    another.onclick = () => this.#load();
    close.onclick = () => this.node.close();
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
  }

  /** A challenge that was left unanswered is shown again, so that the pool is spared. */
  open(): void {
    this.node.showModal();
    if (this.#current) this.#current.form.focus();
    else this.#load();
  }

  reset(): void {
    this.#begin("");
    this.node.close();
  }

  #begin(status: string): AbortSignal {
    this.#step.abort();
    this.#step = new AbortController();
    this.#current = undefined;
    this.#verify.disabled = true;
    this.#stage.inert = true;
    this.#say(status);
    return this.#step.signal;
  }

  #say(text: string, problem = false): void {
    this.#status.textContent = text;
    this.#status.classList.toggle("problem", problem);
  }

  async #load(problem?: string): Promise<void> {
    const signal = this.#begin(words.loading);
    if (!this.#stage.hasChildNodes()) this.#prompt.textContent = words.title;
    try {
      const challenge = await this.#gate.challenge(this.#sitekey, signal);
      const picture = element("img", { src: challenge.url, alt: words.picture, draggable: "false" });
      await picture.decode();
      signal.throwIfAborted();
      const form = formFor(challenge);
      this.#current = { challenge, form };
      this.#prompt.textContent = challenge.prompt;
      this.#stage.replaceChildren(element("div", { class: "picture" }, picture, ...form.overlay), ...form.controls);
      this.#stage.inert = this.#verify.disabled = false;
      this.#say(problem ? `${problem} ${form.hint}` : form.hint, Boolean(problem));
      form.focus();
      this.#keepAlive(challenge, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  /** Asks for more time shortly before it runs out, for as long as the gate gives any. */
  #keepAlive(challenge: Challenge, signal: AbortSignal): void {
    const margin = 30;
    const renew = async () => {
      if (!this.node.open) return this.reset();
      try {
        Object.assign(challenge, await this.#gate.renew(challenge.token, signal));
        if (challenge.expires_in > margin) this.#keepAlive(challenge, signal);
      } catch {
        // The answer will be told that it is late, and a new challenge follows.
      }
    };
    const timer = setTimeout(renew, 1000 * (challenge.expires_in - margin));
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  async #submit(): Promise<void> {
    if (!this.#current) return;
    const { challenge, form } = this.#current;
    const answer = form.answer();
    if (!answer) {
      if (challenge.options) this.#say(form.hint, true);
      return form.focus();
    }
    const signal = this.#begin(words.checking);
    try {
      const verdict = await this.#gate.answer(challenge.token, answer, signal);
      signal.throwIfAborted();
      if (!verdict.success) return await this.#load(verdict.error === "wrong-answer" ? words.wrong : words.expired);
      this.reset();
      this.#stage.replaceChildren();
      this.#outcomes.passed(verdict.response, verdict.expires_in);
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const code = error instanceof Refusal ? error.message : "network-error";
    const permanent = code === "invalid-sitekey" || code === "invalid-origin";
    this.#prompt.textContent = words.title;
    this.#stage.replaceChildren();
    this.#say(permanent ? words.misconfigured : error instanceof Refusal ? words.busy : words.offline, true);
    this.#outcomes.failed(code);
  }
}
