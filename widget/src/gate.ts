// The gate's routes, as docs/http.md gives them.

export type Box = [x: number, y: number, width: number, height: number];
export type Answer = string | number[];

export interface Grant {
  token: string;
  expires_in: number;
}

export interface Challenge extends Grant {
  url: string;
  prompt: string;
  width: number;
  height: number;
  options?: Box[];
  groups?: { options: number[]; min: number; max: number }[];
}

export type Verdict = { success: true; response: string; expires_in: number } | { success: false; error: string };

/** The gate said no. Any other error means that it was not reached. */
export class Refusal extends Error {}

export class Gate {
  readonly #base: string;

  constructor(base: string) {
    this.#base = base;
  }

  async challenge(sitekey: string, signal: AbortSignal): Promise<Challenge> {
    const challenge = await this.#post<Challenge>("challenge", { sitekey }, signal);
    return { ...challenge, url: challenge.url.startsWith("/") ? this.#base + challenge.url : challenge.url };
  }

  answer(token: string, answer: Answer, signal: AbortSignal): Promise<Verdict> {
    return this.#post("answer", { token, answer }, signal);
  }

  renew(token: string, signal: AbortSignal): Promise<Grant> {
    return this.#post("renew", { token }, signal);
  }

  // With no Content-Type of its own, a request to another origin needs no preflight.
  async #post<T>(route: string, body: object, signal: AbortSignal): Promise<T> {
    const response = await fetch(`${this.#base}/v1/${route}`, {
      method: "POST",
      body: JSON.stringify(body),
      credentials: "omit",
      signal: AbortSignal.any([signal, AbortSignal.timeout(20_000)]),
    });
    const reply = await response.json();
    if (!response.ok) throw new Refusal(reply.error);
    return reply;
  }
}
