// The search page. INDEX comes from tools/book/search.py: the book's sections, and the spellings of each method.
"use strict";

const MOST_HITS = 40;
const SMALL_WORDS = new Set(["a", "an", "and", "does", "how", "in", "is", "of", "the", "to", "what", "why"]);
const LETTER = "[\\p{L}\\p{N}]";

function wordsOf(text) {
  return text.toLowerCase().replace(/\bfig\b/g, "figure").match(new RegExp(`${LETTER}+`, "gu")) ?? [];
}

// What all spellings of a phrase share: "Soft k-NNs" and "softknn" both give "softknn".
function keyOf(text) {
  const joined = wordsOf(text).map((word) => word.replace(/(?<=.{2}[^su])s$/, "")).join("");
  return joined.replaceAll("z", "s").replaceAll("our", "or");
}

// Matches a phrase in any such spelling, as whole words. With `isStem`, its last word may go on.
function patternOf(text, isStem = false) {
  const gap = "[\\s\\-‐–_]?";
  const words = wordsOf(text).map((word) => {
    const letters = [...keyOf(word)].map((letter) => ({ s: "[sz]", o: "ou?" })[letter] ?? letter);
    return `${letters.join(gap)}s?`;
  });
  const end = isStem ? `${LETTER}*` : `(?!${LETTER})`;
  return `(?<!${LETTER})${words.join("[^\\p{L}\\p{N}]{0,3}")}${end}`;
}

function anyOf(patterns) {
  return new RegExp(patterns.join("|"), "giu");
}

function count(pattern, text) {
  return text.match(pattern)?.length ?? 0;
}

// A section must have the phrase, or else all of its words. Titles count most, and lessons more than look-up pages.
function score(section, phrase, words) {
  const { title, above, text, address } = section;
  const inText = count(phrase, text);
  let points = 0;
  if (count(phrase, title)) points += title.search(phrase) === 0 ? 30 : 20;
  if (inText) points += 5 + Math.log2(inText);
  if (!points && words.length && words.every((word) => count(word, `${above} ${title} ${text}`))) {
    const inTitle = words.filter((word) => count(word, title)).length;
    const inAbove = words.filter((word) => count(word, above)).length;
    const isOwn = inTitle || words.some((word) => count(word, text));
    if (isOwn) points = 1 + (8 * inTitle + inAbove) / words.length;
  }
  return /^api\/|\/assignments\//.test(address) ? 0.6 * points : points;
}

function search(query) {
  const method = INDEX.methods.find(({ spellings }) => spellings.some((name) => keyOf(name) === keyOf(query)));
  const phrases = (method?.spellings ?? [query]).map((name) => patternOf(name));
  const telling = method ? [] : wordsOf(query).filter((word) => !SMALL_WORDS.has(word));
  const stems = telling.map((word) => patternOf(word, word.length > 3));
  const [phrase, words] = [anyOf(phrases), stems.map((stem) => anyOf([stem]))];
  const hits = INDEX.sections
    .map((section) => ({ section, points: section.address === method?.address ? 1000 : score(section, phrase, words) }))
    .filter(({ points }) => points > 0)
    .sort((one, other) => other.points - one.points);
  return { sections: hits.map(({ section }) => section), phrase, marked: anyOf([...phrases, ...stems]) };
}

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

// Some words around the first match, or the section's opening if its title is the match.
function snippet({ title, text }, phrase, marked) {
  const first = count(phrase, title) ? 0 : text.search(count(phrase, text) ? phrase : marked);
  const start = first > 80 ? text.indexOf(" ", first - 80) + 1 : 0;
  const end = text.indexOf(" ", start + 220);
  const shown = `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
  const pieces = shown.split(new RegExp(`(${marked.source})`, "iu"));
  return pieces.map((piece, i) => (i % 2 ? element("mark", [piece]) : piece));
}

function show(query) {
  const [summary, list] = [document.getElementById("summary"), document.getElementById("hits")];
  summary.textContent = "";
  list.replaceChildren();
  if (!wordsOf(query).length) return;
  const { sections, phrase, marked } = search(query);
  const n = sections.length;
  summary.textContent = n ? `${n} ${n === 1 ? "section" : "sections"} found.` : "Nothing found. Try fewer words.";
  if (n > MOST_HITS) summary.textContent += ` These are the first ${MOST_HITS}.`;
  for (const section of sections.slice(0, MOST_HITS)) {
    const link = element("a", [section.title], { href: section.address });
    list.append(element("li", [link, element("small", [section.above]), element("p", snippet(section, phrase, marked))]));
  }
}

const field = document.querySelector(".bd-search-container input");
field.maxLength = 200;
field.value = (new URLSearchParams(location.search).get("q") ?? "").slice(0, field.maxLength);
field.addEventListener("input", () => {
  show(field.value);
  history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`); // so that Back returns to these hits
});
show(field.value);
if (!field.value) field.focus();
