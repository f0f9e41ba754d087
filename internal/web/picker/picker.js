// The page of educe serve. The server holds all that is learned; the address holds the goal and the row.
import { el, post, Refusal } from "./page.js";

/**
 * @typedef {{number: number, answer: string, cells: string[]}} Row
 * @typedef {{model: string, table: string, total: number, header: string[], rows: Row[]}} Listing
 * @typedef {{form: string, brief?: boolean, fidelity: number, fidelity_of: string, stability: number, size: number, html?: string}} Card
 * @typedef {{likings: {form: string, share: number}[], choices: number}} Taste
 * @typedef {Taste & {offer: number, slate: Card[], withheld: Card[], floor: number}} Offer
 */

/** @type {Record<string, string>} */
const formNames = { proof: "The reasons, step by step", contrast: "What would change it", rules: "As a rule", shap: "Each column's share (SHAP)", lime: "A local trend (LIME)" };

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (part(id));
const goals = [...part("goals").querySelectorAll("input")];

/** @param {number} share */
const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;
/** @param {Card} card */
const nameOf = (card) => formNames[card.form] + (card.brief ? ", top three" : "");

/** @type {Row[]} */
let listed = [];
/** The number of the row that is explained, and the offer for it, while that awaits an answer. */
let current = 0, /** @type {Offer | undefined} */ open;
/** Replies can overtake each other, so each kind of request is counted and only the last is shown. */
const asked = { rows: 0, offer: 0 };

/** @param {string} text */
function trouble(text) {
  part("trouble").textContent = text;
  part("trouble").hidden = !text;
}

/**
 * Posts a request. If it is refused, says why and returns nothing.
 * @param {string} path
 * @param {object} body
 */
async function ask(path, body) {
  try {
    return await post(path, body, (waiting) => trouble(waiting ? "The server is not answering. Trying again…" : ""));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    trouble(error.message);
  }
}

/**
 * Lists the rows from one on, or those before it, and explains the first or the last. At an end of the table it does nothing.
 * @param {number} from
 * @param {{back?: boolean, last?: boolean}} how
 */
async function list(from, { back = false, last = false } = {}) {
  const turn = ++asked.rows;
  /** @type {Listing | undefined} */
  const listing = await ask("rows", { find: field("find").value, from, back });
  if (!listing || turn !== asked.rows) return;
  document.title = `${listing.model}: educe`;
  part("names").textContent = `${listing.model} on ${listing.table}`;
  part("total").textContent = listing.total.toLocaleString();
  field("row").max = String(listing.total);
  if (listing.rows.length === 0) {
    if (from === 1 && !back) trouble("No row holds that text.");
    return;
  }
  listed = listing.rows;
  part("header").replaceChildren(el("tr", {}, ...["Row", "Model says", ...listing.header].map((name) => el("th", { scope: "col" }, name))));
  part("rows").replaceChildren(...listed.map((row) =>
    el("tr", { onclick: () => explain(row) },
      el("td", {}, el("button", { className: "link", ariaLabel: `Explain row ${row.number}` }, String(row.number))),
      ...[row.answer, ...row.cells].map((cell) => el("td", { title: cell }, cell)))));
  await explain(listed[last ? listed.length - 1 : 0]);
}

/** @param {1 | -1} step */
function move(step) {
  const row = listed[listed.findIndex((r) => r.number === current) + step];
  if (row) explain(row);
  else if (step > 0) list(current + 1);
  else list(current, { back: true, last: true });
}

/** @param {Row} row */
async function explain(row) {
  const turn = ++asked.offer, goal = goals.find((g) => g.checked)?.value ?? "";
  current = row.number;
  open = undefined;
  field("row").value = String(current);
  history.replaceState(null, "", `#${new URLSearchParams({ goal, row: String(current) })}`);
  listed.forEach((r, i) => (part("rows").children[i].ariaCurrent = r === row ? "true" : null));
  part("slate").ariaBusy = "true";
  /** @type {Offer | undefined} */
  const offer = await ask("offer", { person: field("person").value.trim(), goal, row: current, next: listed[listed.indexOf(row) + 1]?.number ?? current + 1 });
  if (turn !== asked.offer) return;
  part("question").textContent = row.answer ? `Why “${row.answer}” for row ${current}?` : `Row ${current}`;
  part("status").textContent = "";
  part("next").className = "";
  part("slate").replaceChildren(...(offer?.slate.map(cardOf) ?? []));
  Object.assign(part("slate"), { ariaBusy: "false" }).dataset.row = String(current);
  field("none").disabled = !offer?.offer;
  if (!offer) return;
  if (offer.offer) open = offer;
  else trouble("No explanation of this row agrees with the model well enough to be offered.");
  const withheld = offer.withheld.map((card) => `${nameOf(card)}: ${percent(card.fidelity)}`).join("; ");
  part("withheld").textContent = `An explanation is never offered if its fidelity to the model is under ${percent(offer.floor)}. ${withheld || "For this row, none is"}.`;
  showTaste(offer);
}

/**
 * @param {Card} card
 * @param {number} place
 */
function cardOf(card, place) {
  /** @type {(name: string, value: string, title: string) => HTMLElement} */
  const quality = (name, value, title) => el("span", { title }, `${name} `, el("b", {}, value));
  const article = el("article", { className: "card" },
    el("div", {}, el("h3", {}, nameOf(card)),
      el("button", { className: "primary", ariaLabel: `This helps: ${nameOf(card)}`, onclick: () => choose(place) }, "This helps")),
    el("div", { className: "qualities" },
      quality("Fidelity", percent(card.fidelity), `How well it agrees with the model: ${card.fidelity_of}`),
      quality("Stability", percent(card.stability), "How much of it stays the same under another seed"),
      quality("Length", String(card.size), "Conditions, changes, or columns with a share")),
    el("div", { className: "body", innerHTML: card.html })); // the server has escaped all text in it
  article.dataset.form = card.form;
  return article;
}

/** @param {number} place is that of the useful card, or -1 */
async function choose(place) {
  const offer = open, turn = asked.offer;
  if (!offer || place >= offer.slate.length) return;
  open = undefined;
  for (const button of [...part("slate").querySelectorAll("button"), field("none")]) button.disabled = true;
  /** @type {Taste | undefined} */
  const taste = await ask("choice", { offer: offer.offer, place });
  if (!taste || turn !== asked.offer) return;
  part("slate").children[place]?.classList.add("picked");
  part("status").textContent = "✓ Saved";
  part("next").className = "primary";
  part("next").focus({ preventScroll: true });
  showTaste(taste);
}

/** @param {Taste} taste */
function showTaste({ likings, choices }) {
  part("likings").replaceChildren(...likings.flatMap(({ form, share }) => {
    const bar = el("i");
    bar.style.width = percent(share / likings[0].share);
    return [el("span", {}, formNames[form]), bar, el("span", { className: "n" }, percent(share))];
  }));
  part("basis").textContent = choices === 0 ? "You have made no choice yet, so measured quality decides."
    : choices === 1 ? "From your one choice so far." : `From your last ${choices} choices. The latest count most.`;
}

function refresh() {
  const row = listed.find((r) => r.number === current);
  if (row) explain(row);
}

/** @param {string | null} text */
const rowNumber = (text) => Math.max(1, Math.min(Math.trunc(Number(text)) || 1, Number(field("row").max) || Number.MAX_SAFE_INTEGER));

part("goals").onchange = refresh;
part("person").onchange = () => {
  localStorage.person = field("person").value;
  refresh();
};
part("find").onchange = () => list(1);
part("row").onchange = () => {
  field("find").value = "";
  list(rowNumber(field("row").value));
};
part("earlier").onclick = () => list(listed[0].number, { back: true });
part("later").onclick = () => list(listed[listed.length - 1].number + 1);
part("next").onclick = () => move(1);
part("none").onclick = () => choose(-1);
document.onkeydown = (event) => {
  const typing = event.target instanceof HTMLInputElement && event.target.type !== "radio";
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[0-3]$/.test(event.key)) choose(Number(event.key) - 1);
  else if (event.key === "n" || event.key === "p") move(event.key === "n" ? 1 : -1);
};

const address = new URLSearchParams(location.hash.slice(1));
for (const goal of goals) goal.checked ||= goal.value === address.get("goal");
field("person").value = localStorage.person ?? "";
await list(rowNumber(address.get("row")));
if (listed.length === 0) await list(1);
