// Shows an item, the controls that answer it, and the feedback on it.

import { el } from "./page.js";
import { balance, boxes, orderField, row } from "./fruit.js";
import { board } from "./island.js";

/**
 * Splits text at blank lines. A paragraph whose lines all begin with "- " is a list.
 * @param {string | undefined} text
 * @returns {HTMLElement[]}
 */
export function paragraphs(text) {
  return (text ?? "").split(/\n\s*\n/).filter((part) => part.trim()).map((part) => {
    const lines = part.trim().split("\n");
    return lines.every((line) => line.startsWith("- ")) ? el("ul", {}, ...lines.map((line) => el("li", {}, line.slice(2)))) : el("p", {}, part);
  });
}

/**
 * Shows the parts of an item that take no input.
 * @param {Display} item
 */
function stimulus(item) {
  const parts = paragraphs(item.text);
  if (item.picture) parts.push(el("img", { src: item.picture, alt: "The picture for this question" }));
  if (item.facts?.length) parts.push(el("ul", { className: "facts" }, ...item.facts.map((fact) => el("li", {}, fact))));
  if (item.table) {
    const rows = item.table.map((cells) => el("tr", {}, ...(cells ?? []).map((cell) => el("td", {}, cell))));
    parts.push(el("table", { className: item.table[0]?.length === 2 ? "pairs" : "matrix" }, el("tbody", {}, ...rows)));
  }
  return parts.length ? [el("div", { className: "card" }, ...parts)] : [];
}

/** @param {Display} item */
const question = (item) => el("p", { className: "question", id: "question" }, item.question ?? "");

/**
 * @param {Display} item
 * @param {string} answer
 */
const answerOf = (item, answer) => (item.fruit ? row(answer.split(" ")) : el("b", {}, answer));

/**
 * Shows again the item that a written question is about.
 * @param {StudyScreen} screen
 * @returns {Node[]}
 */
export function recall({ about, given }) {
  if (!about) return [];
  if (about.board) return [el("p", {}, "Earlier you chose the territory that is marked here."), board(about.board, { labels: { [given ?? ""]: "Your move" } }).node];
  return [...stimulus(about), el("div", { className: "line" }, `${about.question} You answered: `, given ? answerOf(about, given) : "nothing")];
}

/**
 * @param {StudyScreen} screen
 * @param {() => void} changed
 * @param {(left: string, right: string) => Promise<StudyScreen | null>} weigh
 * @returns {Control}
 */
export function control(screen, changed, weigh) {
  const item = screen.item ?? {};
  if (item.board) {
    const free = [...item.board].flatMap((mark, cell) => (mark === "e" ? [cell] : []));
    const game = board(item.board, { open: item.options?.map(Number) ?? free, starred: !!item.options, onChoose: changed });
    return { nodes: [...stimulus(item), question(item), game.node], answer: game.chosen };
  }
  const input = item.options ? choice(item, changed) : item.fruit ? orderField(item.fruit, changed) : writing();
  if (!item.fruit) return { ...input, nodes: [...stimulus(item), question(item), ...input.nodes] };
  const scales = balance(item, screen, weigh);
  return {
    nodes: [...stimulus(item), question(item), ...scales.nodes, ...input.nodes],
    answer: input.answer,
    key: (key) => (scales.key(key), input.key?.(key)),
  };
}

/**
 * @param {Display} item
 * @param {() => void} changed
 * @returns {Control}
 */
function choice(item, changed) {
  const radios = (item.options ?? []).map((value) => el("input", { type: "radio", name: "answer", value, onchange: changed }));
  const group = el("div", { className: "options" },
    ...radios.map((radio, i) => el("label", {}, radio, answerOf(item, radio.value), i < 9 ? el("kbd", { ariaHidden: "true" }, `key ${i + 1}`) : "")));
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-labelledby", "question");
  return { nodes: [group], answer: () => radios.find((radio) => radio.checked)?.value ?? null, key: (key) => radios[Number(key) - 1]?.click() };
}

/** @returns {Control} */
function writing() {
  const area = el("textarea", { rows: 5, maxLength: 4000 });
  area.setAttribute("aria-labelledby", "question");
  return { nodes: [area], answer: () => area.value };
}

/**
 * Says whether the answer was right. Every arm gets this.
 * @param {StudyScreen} screen
 * @returns {Node[]}
 */
export function feedback({ item = {}, given = "", right = [], robot, weighings }) {
  const correct = right.includes(given);
  const verdict = el("p", { id: "verdict", className: "verdict " + (correct ? "good" : "bad") }, correct ? "✓ That is right." : given ? "✗ That is not right." : "The time ran out.");
  if (item.board) {
    const labels = { [given]: "✗ Your move", ...Object.fromEntries(right.map((cell) => [cell, cell === given ? "✓ Your move" : "✓ Right move"])) };
    return [verdict, board(item.board, { labels }).node];
  }
  return [
    verdict,
    ...stimulus(item),
    ...(item.runs ? [boxes(item, row)] : item.fruit ? [] : [question(item)]),
    ...(given && !correct ? [el("div", { className: "line" }, "Your answer: ", answerOf(item, given))] : []),
    el("div", { className: "line" }, "The right answer: ", ...right.flatMap((answer, i) => [i ? " or " : "", answerOf(item, answer)])),
    ...(robot ? [el("p", {}, `You used the balance ${weighings === 1 ? "once" : weighings + " times"}. The robot needs ${robot}.`)] : []),
  ];
}

/**
 * Shows the explanation, if this person's arm has one.
 * @param {StudyScreen} screen
 * @returns {Node[]}
 */
export function teaching({ explanation, walks = [] }) {
  if (!explanation) return [];
  // The server has escaped all the text in this markup.
  return [el("div", { id: "teaching", className: "card" }, el("div", { innerHTML: explanation }), ...walks.map(walk))];
}

/** @param {Walk} walk */
function walk({ title, right, frames }) {
  return el("section", { className: "walk " + (right ? "good" : "bad") }, el("h3", {}, title), el("ol", {}, ...(frames ?? []).map((frame) =>
    el("li", { className: frame.board ? "pictured" : "" },
      frame.board ? board(frame.board, { marked: frame.marked ?? [], small: true }).node : "",
      el("p", { className: frame.fails ? "bad" : "" }, (frame.fails ? "✗ " : "") + frame.text),
      frame.made ? row(frame.made) : ""))));
}
