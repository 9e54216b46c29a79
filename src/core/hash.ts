/** FNV-1a. It spreads text over buckets and is no defence against a chosen collision. */
export function hashText(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

/** 24 hexadecimal digits that stand for the text. */
export function digest(text: string): string {
  return [0x811c9dc5, 0x9e3779b9, 0x85ebca6b]
    .map((seed) => hashText(text, seed).toString(16).padStart(8, "0"))
    .join("");
}
