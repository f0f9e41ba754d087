// Fruit of hidden weights, and the balance that compares them. Only the server knows the weights.

import { el } from "./page.js";

/**
 * @param {string} letter
 * @param {"span" | "button"} tag
 */
function fruit(letter, tag = "span") {
  const node = el(tag, { className: "fruit" }, letter);
  node.style.setProperty("--hue", String((letter.charCodeAt(0) * 67) % 360));
  return node;
}

/** @param {string[]} letters */
export function row(letters) {
  return el("span", { className: "fruits" }, ...letters.map((letter) => fruit(letter)));
}

/**
 * Lays out an item's fruit, in their sorted boxes if they come so.
 * @param {Display} item
 * @param {(letters: string[]) => Node} draw
 */
export function boxes({ fruit: letters = [], runs }, draw) {
  let start = 0;
  return el("div", { className: "boxes" }, ...(runs ?? [letters.length]).map((length, i) =>
    el("fieldset", {}, el("legend", {}, runs ? `Box ${i + 1}, lightest first` : "The fruit, in no order"), draw(letters.slice(start, (start += length))))));
}

/**
 * Choosing two fruit, by pointer or by their letters, weighs them.
 * @param {Display} item
 * @param {StudyScreen} screen
 * @param {(left: string, right: string) => Promise<StudyScreen | null>} weigh
 */
export function balance(item, screen, weigh) {
  const pans = [el("span", { className: "pan" }), el("span", { className: "pan" })];
  const beam = el("div", { className: "beam" }, ...pans);
  const reading = el("p", { id: "reading", ariaLive: "polite" });
  let waiting = "";
  // Weighings are sent one after another, however quickly they are asked for.
  let queue = Promise.resolve();

  /**
   * @param {string[]} letters
   * @param {number} tilt
   * @param {string} text
   */
  function load(letters, tilt, text) {
    pans.forEach((pan, i) => pan.replaceChildren(letters[i] ? fruit(letters[i]) : ""));
    beam.style.setProperty("--tilt", `${tilt}deg`);
    reading.textContent = text;
  }

  /** @param {StudyScreen} latest */
  function settle({ balance: last, weighings }) {
    reading.dataset.weighings = String(weighings);
    if (!last) return load([], 0, "Choose two fruit to weigh them.");
    const leftLighter = last.lighter === last.left;
    load([last.left, last.right], leftLighter ? 8 : -8, `${last.lighter} is lighter than ${leftLighter ? last.right : last.left}.`);
  }

  /** @param {string} letter */
  function pick(letter) {
    const first = waiting;
    waiting = first ? "" : letter;
    queue = queue.then(async () => {
      if (!first) return load([letter], 0, `Now choose a fruit to weigh against ${letter}.`);
      if (first === letter) return load([], 0, "Choose two fruit to weigh them.");
      const reply = reading.isConnected && (await weigh(first, letter));
      if (reply) settle(reply);
    });
  }

  settle(screen);
  const tray = boxes(item, (letters) => el("span", { className: "fruits" },
    ...letters.map((letter) => Object.assign(fruit(letter, "button"), { value: letter, title: `Put ${letter} on the balance`, onclick: () => pick(letter) }))));
  return {
    nodes: [tray, el("div", { className: "balance" }, el("div", { ariaHidden: "true" }, beam, el("div", { className: "stand" })), reading)],
    key: (/** @type {string} */ key) => item.fruit?.includes(key.toUpperCase()) && pick(key.toUpperCase()),
  };
}

/**
 * A field in which to type an order. It can be edited anywhere, so it also serves for notes.
 * @param {string[]} letters
 * @param {() => void} changed
 * @returns {Control}
 */
export function orderField(letters, changed) {
  const field = el("input", { id: "order", type: "text", autocomplete: "off", autocapitalize: "characters", spellcheck: false, maxLength: 100 });
  const echo = el("div", { className: "line soft" });
  const typed = () => [...field.value.toUpperCase().replace(/\P{L}/gu, "")];
  function fault() {
    const order = typed();
    const stray = order.find((letter, i) => !letters.includes(letter) || order.indexOf(letter) !== i);
    const missing = letters.filter((letter) => !order.includes(letter));
    if (stray) return letters.includes(stray) ? `${stray} is there twice.` : `There is no fruit ${stray}.`;
    return missing.length ? `Still to place: ${missing.join(", ")}` : "";
  }
  const draw = () => echo.replaceChildren(row(typed().filter((letter) => letters.includes(letter))), fault());
  field.oninput = () => (draw(), changed());
  draw();
  return {
    nodes: [el("label", { htmlFor: "order" }, "Your answer: type the letters from the lightest to the heaviest"), field, echo],
    answer: () => (fault() ? null : typed().join(" ")),
  };
}
