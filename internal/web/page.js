// What the scripts of all pages share. A server gives it at page.js.

/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The server understood a request and said no. */
export class Refusal extends Error {}

/**
 * Posts JSON and returns the reply. While the server is away or busy it tries again, so a request must be safe to repeat.
 * @param {string} path
 * @param {unknown} body
 * @param {(waiting: boolean) => void} onWait is told when the trying begins and ends
 * @returns {Promise<any>}
 */
export async function post(path, body, onWait = () => {}) {
  for (let pause = 250; ; pause = Math.min(2 * pause, 4000)) {
    try {
      const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
      if (response.status < 500 && response.status !== 429) {
        const reply = await response.json();
        onWait(false);
        if (!response.ok) throw new Refusal(reply.error);
        return reply;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    onWait(true);
    await new Promise((resume) => setTimeout(resume, pause));
  }
}
