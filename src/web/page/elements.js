// The parts of index.html.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Takes a file out of the page, where it lies as `base85` in export/page.rs wrote it.
 * @param {string} id
 */
export function takeEmbedded(id) {
  const text = element(id).textContent.trim().replaceAll("~", "<");
  element(id).remove();
  const zero = "(".charCodeAt(0);
  const words = new Uint32Array(Math.ceil(text.length / 5));
  for (let index = text.length - 1; index >= 0; index--) {
    const group = Math.floor(index / 5);
    words[group] = words[group] * 85 + text.charCodeAt(index) - zero;
  }
  return new Uint8Array(words.buffer, 0, text.length - words.length);
}

/**
 * Covers the game with its title and a message.
 * @param {string} message
 */
export function showCover(message) {
  element("message").textContent = message;
  element("cover").hidden = false;
}
