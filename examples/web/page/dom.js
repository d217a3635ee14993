// The page's elements by id.

/** @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

export const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

/** @type {(id: string, text: string | number) => void} */
export function say(id, text) {
  const element = control(id);
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * Listens for what the user does. What `act` throws is shown.
 * @typedef {<Name extends keyof HTMLElementEventMap>(
 *   element: HTMLElement, name: Name, act: (event: HTMLElementEventMap[Name]) => unknown,
 * ) => void} On
 */
