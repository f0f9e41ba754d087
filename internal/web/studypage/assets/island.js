// The Island Game: noughts and crosses in which rows are islands, and columns and diagonals are resources.

import { el } from "./page.js";

const resources = [
  { name: "Castle", sign: "🏰", cells: [0, 3, 6] },
  { name: "Forest", sign: "🌲", cells: [1, 4, 7] },
  { name: "Cornfield", sign: "🌽", cells: [2, 5, 8] },
  { name: "Water", sign: "💧", cells: [0, 4, 8] },
  { name: "Fish", sign: "🐟", cells: [2, 4, 6] },
];
const islands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
/** @type {Record<string, string>} */
const owners = { x: "Blue (you)", o: "Orange", e: "Free" };

/**
 * Draws a position.
 * @param {string} cells nine of x, o and e
 * @param {object} how
 * @param {number[]} [how.open] the cells that may be chosen
 * @param {boolean} [how.starred] whether they need to stand out from other free cells
 * @param {number[]} [how.marked]
 * @param {Record<string, string>} [how.labels] captions in place of the owner's name
 * @param {boolean} [how.small]
 * @param {(cell: number) => void} [how.onChoose]
 */
export function board(cells, { open = [], starred = false, marked = [], labels = {}, small = false, onChoose = () => {} }) {
  /** @type {string | null} */
  let chosen = null;
  const territories = [...cells].map((mark, cell) => {
    const held = resources.filter((resource) => resource.cells.includes(cell));
    const caption = labels[cell] ?? (starred && open.includes(cell) ? "★ Option" : owners[mark]);
    const territory = el("button", { type: "button", value: String(cell), disabled: !open.includes(cell), className: "territory " + mark },
      el("span", { className: "signs", ariaHidden: "true" }, held.map((resource) => resource.sign).join("")),
      el("span", { className: "names" }, held.map((resource) => resource.name).join(", ")),
      el("b", {}, caption));
    territory.classList.toggle("marked", marked.includes(cell) || cell in labels);
    territory.classList.toggle("starred", starred && open.includes(cell));
    territory.onclick = () => {
      chosen = territory.value;
      for (const other of territories) other.ariaPressed = other.disabled ? null : String(other === territory);
      onChoose(cell);
    };
    return territory;
  });
  const node = el("div", { className: small ? "islands small" : "islands" },
    ...islands.map((island, i) => el("fieldset", {}, el("legend", {}, `Island ${i + 1}`), ...island.map((cell) => territories[cell]))));
  return { node, chosen: () => chosen };
}

/** Returns a game against an opponent who moves at random. */
export function practice() {
  const node = el("div", { id: "practice" });
  const lines = [...islands, ...resources.map((resource) => resource.cells)];
  /** @param {string[]} cells */
  const free = (cells) => cells.flatMap((mark, cell) => (mark === "e" ? [cell] : []));
  /** @param {string[]} cells */
  const triplet = (cells) => lines.find(([a, b, c]) => cells[a] !== "e" && cells[a] === cells[b] && cells[b] === cells[c]);

  /** @param {string[]} cells */
  function draw(cells) {
    const won = triplet(cells);
    const over = won || free(cells).length === 0;
    const result = won ? (cells[won[0]] === "x" ? "You have a triplet, so you win." : "Orange has a triplet, so Orange wins.") : "Nobody has a triplet: it is a draw.";
    /** @param {number} cell */
    const onChoose = (cell) => {
      cells[cell] = "x";
      const replies = free(cells);
      if (!triplet(cells) && replies.length) cells[replies[Math.floor(Math.random() * replies.length)]] = "o";
      draw(cells);
      /** @type {HTMLElement | null} */ (node.querySelector("button:enabled"))?.focus({ preventScroll: true });
    };
    node.replaceChildren(
      el("h2", {}, "Try a game"),
      el("p", { ariaLive: "polite" }, over ? result + " " : "It is your turn. Choose a free territory.",
        over ? el("button", { className: "link", onclick: () => draw(Array(9).fill("e")) }, "Play again") : ""),
      board(cells.join(""), { open: over ? [] : free(cells), marked: won, onChoose }).node);
  }
  draw(Array(9).fill("e"));
  return node;
}
