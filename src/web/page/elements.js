// The parts of index.html.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Takes a file out of the page, where it lies in base64.
 * @param {string} id
 */
export function takeEmbedded(id) {
  const characters = atob(element(id).textContent);
  element(id).remove();
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * Covers the game with its title and a message.
 * @param {string} message
 */
export function showCover(message) {
  element("message").textContent = message;
  element("cover").hidden = false;
}
