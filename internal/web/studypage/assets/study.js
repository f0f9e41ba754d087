// The participant's page. The server decides every step; this shows one screen at a time.

import { Refusal, el, post } from "./page.js";
import { practice } from "./island.js";
import { control, feedback, paragraphs, recall, teaching } from "./items.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const notice = /** @type {HTMLElement} */ (document.querySelector("#notice"));
const query = new URLSearchParams(location.search);
const arm = query.get("preview");
const prolific = { pid: query.get("PROLIFIC_PID") ?? "", study_id: query.get("STUDY_ID") ?? "", session_id: query.get("SESSION_ID") ?? "" };
const token = ownToken();

/** What the screen does with a key, and its timer. */
let onKey = (/** @type {string} */ _key) => {};
let timer = 0;

/** Returns this browser's secret. It is saved before it is first sent, so that a lost reply loses no session. */
function ownToken() {
  const storage = arm === null ? localStorage : sessionStorage;
  const name = JSON.stringify(["educe", location.pathname, prolific.pid, arm]);
  const fresh = Array.from(crypto.getRandomValues(new Uint32Array(5)), (n) => n.toString(16).padStart(8, "0")).join("");
  const kept = storage.getItem(name) ?? fresh;
  storage.setItem(name, kept);
  return kept;
}

/** @param {string} text */
function tell(text) {
  notice.textContent = text;
  notice.hidden = !text;
}

/**
 * Sends a request until it is answered. The page takes no input meanwhile.
 * @param {string} action
 * @param {object} fields
 * @returns {Promise<StudyScreen | null>} null if the server refused, which the person has been told
 */
async function send(action, fields = {}) {
  main.ariaBusy = "true";
  try {
    return await post("api/" + action, { token, ...fields }, (waiting) => tell(waiting ? "The connection is lost. Please keep this page open: it will carry on by itself." : ""));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.message);
    return null;
  } finally {
    main.ariaBusy = null;
  }
}

/**
 * @param {string} action
 * @param {object} [fields]
 */
async function go(action, fields) {
  const next = main.ariaBusy ? null : await send(action, fields);
  if (next) show(next);
}

/**
 * @param {string} id
 * @param {string} text
 * @param {() => void} onclick
 */
function button(id, text, onclick) {
  return el("button", { id, type: "button", className: id === "next" ? "primary" : "", onclick }, text);
}

/** @param {StudyScreen} screen */
function show(screen) {
  clearInterval(timer);
  onKey = () => {};
  const heading = el("h1", { tabIndex: -1 }, screen.title);
  const inSession = screen.kind !== "consent" && screen.kind !== "withdrawn";
  main.replaceChildren(
    ...(arm === null ? [] : [previewBar(screen)]),
    ...(inSession ? [el("progress", { max: screen.steps, value: screen.step, ariaLabel: "Progress through the study" })] : []),
    heading,
    ...content(screen),
    ...(inSession ? [withdrawal()] : []),
  );
  keepDraft(screen);
  Object.assign(main.dataset, { kind: screen.kind, step: screen.step });
  document.title = screen.title;
  scrollTo(0, 0);
  (main.querySelector("textarea") ?? heading).focus({ preventScroll: true });
}

/**
 * Keeps what is typed on this screen in the tab, so that a reload does not lose it. Any other screen forgets it.
 * @param {StudyScreen} screen
 */
function keepDraft(screen) {
  const name = "educe draft " + token;
  /** @type {HTMLTextAreaElement | HTMLInputElement | null} */
  const field = main.querySelector("textarea, input[type=text]");
  const draft = JSON.parse(sessionStorage.getItem(name) ?? "null");
  sessionStorage.removeItem(name);
  if (!field) return;
  field.addEventListener("input", () => sessionStorage.setItem(name, JSON.stringify({ step: screen.step, text: field.value })));
  if (draft?.step !== screen.step) return;
  field.value = draft.text;
  field.dispatchEvent(new Event("input"));
}

/** @param {StudyScreen} screen */
function previewBar(screen) {
  const bar = el("p", { className: "warning" }, `Preview of the arm “${arm}”. Nothing is stored. `);
  if (screen.step < screen.steps) bar.append(el("button", { id: "skip", className: "link", onclick: () => go("skip") }, "Skip this part"), " · ");
  bar.append(el("button", { className: "link", onclick: () => (sessionStorage.clear(), location.reload()) }, "Start again"));
  return bar;
}

function withdrawal() {
  return el("details", { className: "withdraw" },
    el("summary", {}, "Withdraw from the study"),
    el("p", {}, "This ends your part in the study and deletes all your answers. It cannot be undone."),
    button("withdraw", "Withdraw and delete my answers", () => go("withdraw")));
}

/** @param {string | undefined} link */
function leaving(link) {
  return link ? el("p", {}, el("a", { id: "return", className: "button", href: link }, "Finish and go back to the recruiting site")) : el("p", { className: "soft" }, "You can close this page.");
}

/**
 * @param {StudyScreen} screen
 * @returns {Node[]}
 */
function content(screen) {
  switch (screen.kind) {
    case "consent":
      return [...paragraphs(screen.text), el("p", { className: "actions" },
        button("agree", "I agree to take part", () => (arm === null ? go("enrol", { prolific }) : go("preview", { arm }))),
        button("decline", "I do not agree", () => show({ ...screen, kind: "withdrawn" })))];
    case "withdrawn":
      return [el("p", {}, "You are not in the study, and none of your answers are kept. Thank you for your time."), leaving(screen.link)];
    case "debrief":
      return [el("p", {}, el("b", {}, "You have finished, and your answers are saved.")), ...paragraphs(screen.text), leaving(screen.link)];
    default:
      return step(screen);
  }
}

/**
 * Builds a page, a question or feedback, with the button and the clock that end it.
 * @param {StudyScreen} screen
 * @returns {Node[]}
 */
function step(screen) {
  const began = performance.now() - screen.elapsed;
  const asking = screen.kind === "question";
  const finish = (/** @type {string | null} */ answer) => go("answer", { step: screen.step, answer: answer ?? "", milliseconds: Math.min(Math.round(performance.now() - began), 2 ** 31 - 1) });
  const next = button("next", asking ? "Submit answer" : "Continue", () => finish(input.answer()));

  /** @type {(left: string, right: string) => Promise<StudyScreen | null>} */
  async function weigh(left, right) {
    const reply = main.ariaBusy ? null : await send("weigh", { step: screen.step, weighings: screen.weighings, left, right });
    if (reply && (reply.step !== screen.step || reply.kind !== screen.kind)) show(reply);
    else if (reply) screen.weighings = reply.weighings;
    return reply;
  }

  /** @type {Control} */
  const input = asking ? control(screen, () => (next.disabled = input.answer() === null), weigh) : { nodes: reading(screen), answer: () => "" };
  next.disabled = input.answer() === null;
  onKey = (key) => (key === "Enter" ? next.click() : input.key?.(key));

  const clock = el("span", { id: "clock" });
  const tick = () => {
    const left = Math.ceil((screen.limit - (performance.now() - began)) / 1000);
    clock.textContent = `Time left: ${Math.floor(Math.max(left, 0) / 60)}:${String(Math.max(left, 0) % 60).padStart(2, "0")}`;
    clock.className = left <= 10 ? "bad" : "";
    if (left <= 0) finish(input.answer());
  };
  if (screen.limit) {
    timer = setInterval(tick, 250);
    queueMicrotask(tick);
  }
  return [
    ...(screen.items ? [el("p", { className: "status soft" }, el("span", {}, `Question ${screen.number} of ${screen.items}`), clock)] : []),
    ...(asking ? recall(screen) : []),
    ...input.nodes,
    el("p", { className: "actions" }, next),
    ...(screen.help ? [el("details", {}, el("summary", {}, "Remind me what to do"), ...paragraphs(screen.help))] : []),
  ];
}

/** @param {StudyScreen} screen */
function reading(screen) {
  if (screen.kind === "feedback") return [...feedback(screen), ...teaching(screen)];
  return [...paragraphs(screen.text), ...(screen.picture ? [el("img", { src: screen.picture, alt: "An illustration" })] : []), ...teaching(screen), ...(screen.practice ? [practice()] : [])];
}

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A key that is held down must not run through the screens.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  const ownKey = target.matches(event.key === "Enter" ? "textarea, a, summary, button:not([aria-pressed=true])" : "textarea, input[type=text]");
  if (ownKey) return;
  if (event.key === "Enter") event.preventDefault();
  onKey(event.key);
});

go("screen");
