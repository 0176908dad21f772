// What a reload keeps. Each tab has its own, and a new tab starts from the last that was written.

/** @param {string} key */
export function recall(key) {
  return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  const text = JSON.stringify(value);
  for (const storage of [sessionStorage, localStorage]) storage.setItem(key, text);
}
