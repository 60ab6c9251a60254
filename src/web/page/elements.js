// The parts of index.html.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** The characters that are no digits of an embedded file. */
const UNSAFE = "<\t\n\v\f\r \x1a\x1b";

/**
 * Takes a file out of the page, where it lies as `as_text` in export/page.rs wrote it.
 * @param {string} id
 */
export function takeEmbedded(id) {
  const text = element(id).textContent.trim();
  element(id).remove();
  const values = new Uint8Array(128);
  let base = 0;
  for (let code = 1; code < values.length; code++) {
    if (!UNSAFE.includes(String.fromCharCode(code))) values[code] = base++;
  }
  const groups = Math.ceil(text.length / 7);
  const bytes = new Uint8Array(text.length - groups);
  for (let group = 0; group < groups; group++) {
    let number = 0;
    for (let index = Math.min(7 * group + 7, text.length) - 1; index >= 7 * group; index--) {
      number = number * base + values[text.charCodeAt(index)];
    }
    for (let index = 6 * group; index < Math.min(6 * group + 6, bytes.length); index++) {
      bytes[index] = number % 256;
      number = Math.floor(number / 256);
    }
  }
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
