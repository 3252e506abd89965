// Parses what users type into the filters.

/** Returns `text` in the form in which a search compares it. @param {string} text */
export const normalizeText = (text) => text.normalize("NFKC").toLowerCase().replace(/[“”„‟«»]/g, '"').replace(/[‘’‚‛]/g, "'");

/** Returns the words and quoted phrases of a search. Spaces, commas and arrows separate them. @param {string} query */
export function parseSearch(query) {
  const matches = normalizeText(query).matchAll(/"([^"]*)"?|'(.+?)'(?=[\s,]|$)|[^\s,"→⇒]+/g);
  return Array.from(matches, ([word, phrase, singleQuotedPhrase]) => phrase ?? singleQuotedPhrase ?? word).filter(Boolean);
}

/** Returns the number in `text`, such as 1,200, 1e-6 or 2.5%, or else NaN. @param {string} text */
export function parseNumber(text) {
  const compact = text.replace(/\s/g, "").replace("−", "-");
  if (/^(∞|inf(inity)?)$/i.test(compact)) return Infinity;
  const match = /^([+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?)(?:e([+-]?\d+))?(%?)$/i.exec(compact);
  if (!match) return NaN;
  const [, digits, exponent = "0", percentSign] = match;
  // A division by 100 would round twice: 1.1 / 100 is not 0.011.
  return Number(`${digits.replaceAll(",", "")}e${Number(exponent) - (percentSign ? 2 : 0)}`);
}
