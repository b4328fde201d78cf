// The two ways to answer. Every kind of challenge uses one of them.

import { element } from "./dom.ts";
import type { Answer, Challenge } from "./gate.ts";
import { words } from "./words.ts";

export interface Form {
  /** Goes below the picture. */
  controls: Node[];
  /** Goes on top of the picture. */
  overlay: Node[];
  hint: string;
  focus(): void;
  /** Undefined while the answer cannot be right, so that a slip does not spend the challenge. */
  answer(): Answer | undefined;
}

export function formFor(challenge: Challenge): Form {
  return challenge.options ? picked(challenge) : typed();
}

function typed(): Form {
  const field = element("input", {
    "aria-label": words.field,
    "aria-describedby": "prompt",
    autocomplete: "off",
    autocorrect: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    maxlength: "32",
  });
  return {
    controls: [field],
    overlay: [],
    hint: words.type,
    focus: () => field.focus(),
    answer: () => field.value.trim() || undefined,
  };
}

function picked({ options = [], groups = [], width, height }: Challenge): Form {
  const chosen = new Set<number>();
  const buttons = options.map(([x, y, w, h], index) => {
    const button = element("button", { type: "button", class: "option", "aria-label": words.option(index + 1) });
    const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
    Object.assign(button.style, {
      left: share(x, width),
      top: share(y, height),
      width: share(w, width),
      height: share(h, height),
    });
    button.onclick = () => toggle(index);
    return button;
  });
  const draw = () => {
    for (const [index, button] of buttons.entries()) button.ariaPressed = String(chosen.has(index));
  };
  const toggle = (index: number) => {
    if (!chosen.delete(index)) {
      const exclusive = groups.find((group) => group.max === 1 && group.options.includes(index));
      for (const other of exclusive?.options ?? []) chosen.delete(other);
      chosen.add(index);
    }
    draw();
  };
  const total = (bound: "min" | "max") => groups.reduce((sum, group) => sum + group[bound], 0);
  const complete = () =>
    groups.every(({ options, min, max }) => {
      const count = options.filter((index) => chosen.has(index)).length;
      return min <= count && count <= max;
    });
  draw();
  return {
    controls: [],
    overlay: buttons,
    hint: words.pick(total("min"), total("max")),
    focus: () => buttons[0]?.focus(),
    answer: () => (complete() ? [...chosen] : undefined),
  };
}
