// Finds the sections for a query. A section that teaches a term of the glossary comes before the rest.

export const WORD = /[\p{L}\p{N}]+(?:['’]s)?/gu;
const COMMON = new Set(
  "a an and are as at can do does for from how i in is it many much my of should the to versus vs what when which why with".split(" "),
);
const BOOST = { heading: 1.3, bold: 1, page: 0.7, code: 0.4 };
const OUTSIDE_LESSONS = 0.4;
const LEAST_SHARE_OF_BEST = 0.05;

/** One form for a word's case, accents, plural, -ed or -ing, and British or American ending. */
export const stem = (word) =>
  word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s$/gu, "")
    .replace(/([iy])z(?=e|ation|ing)/, "$1s")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=.{4})(ing|ed|e|(?<=is)ation)$/, "")
    .replace(/(?<=..t)er$|(?<=...o)ur$/, "r")
    .replace(/([gnpt])\1$/, "$1");

const stemOf = new Map();
const remembered = (word) => stemOf.get(word) ?? stemOf.set(word, stem(word)).get(word);
const stems = (text) => (text.toLowerCase().match(WORD) ?? []).filter((word) => !COMMON.has(word)).map(remembered);
const withR2 = (words) => words.join(" ").replace(/\br squar\b/g, "r2").split(" ").filter(Boolean);
/** Neighbouring words are also indexed as pairs, so that a phrase counts for more than its words apart. */
const withPairs = (words) => [...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)];
const slipsAllowed = (word) => (word.length < 4 ? 0 : word.length < 5 ? 1 : 2);

function indexOf(documents, fields, tokenize) {
  const index = new MiniSearch({ fields, tokenize, processTerm: (term) => term });
  index.addAll(documents.map((document, id) => ({ ...document, id })));
  return index;
}

/** For each word of the book, the number of sections that use it. */
function countWords(sections, names) {
  const counts = new Map();
  for (const text of [...sections.map((it) => `${it.heading} ${it.text} ${it.code}`), ...names]) {
    for (const word of new Set(stems(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

/** Turns a word that the book does not use into the nearest that it does. The last word may be unfinished. */
function speller(counts) {
  const known = [...counts.keys()];
  const index = indexOf(known.map((word) => ({ word })), ["word"], (word) => [word]);
  const commonest = (hits) => hits.map(({ id }) => known[id]).sort((one, other) => counts.get(other) - counts.get(one))[0];
  return (word, position, all) => {
    const slips = Array.from({ length: slipsAllowed(word) }, (_, count) => ({ fuzzy: count + 1 }));
    const unfinished = word.length > 3 && position === all.length - 1 ? [{ prefix: true }] : [];
    return [{}, ...unfinished, ...slips].reduce((found, way) => found ?? commonest(index.search(word, way)), undefined) ?? word;
  };
}

export function searcher({ sections, terms }) {
  const spelling = (name) => withR2(stems(name)).sort().join(" ");
  const byName = new Map(terms.flatMap((term) => term.names.map((name) => [spelling(name), term])).reverse());
  const byAddress = new Map(sections.map((section) => [section.address, section]));
  // The names of the terms that a section teaches count as its bold words.
  const namesAt = (address) => terms.filter((term) => term.address === address).flatMap((term) => term.names);
  const documents = sections.map((section) => ({ ...section, bold: [section.bold, ...namesAt(section.address)].join(" ") }));
  const index = indexOf(documents, ["text", ...Object.keys(BOOST)], (text) => withPairs(withR2(stems(text))));
  const counts = countWords(sections, terms.flatMap((term) => term.names));
  const spell = speller(counts);
  const sectionsWith = (term) => Math.min(...term.split(" ").map((word) => counts.get(word) ?? 1));

  function matchingSections(words) {
    const hits = index.search(words.join(" "), {
      tokenize: () => withPairs(words),
      boost: BOOST,
      // A word such as "model" is rare among headings, but says little.
      boostTerm: (term) => Math.log(1 + sections.length / sectionsWith(term)) ** 2,
      boostDocument: (id) => (sections[id].isLesson ? 1 : OUTSIDE_LESSONS),
    });
    return hits
      .filter(({ score }) => score >= LEAST_SHARE_OF_BEST * hits[0].score)
      .map(({ id, terms: matched }) => ({ section: sections[id], matched }));
  }

  function lessonOf(term) {
    const section = byAddress.get(term.address) ?? { address: term.address, heading: term.names[0], place: "Glossary" };
    return { section, term };
  }

  /** Each result has a section, the words that matched, and perhaps the term that it teaches. */
  return (query) => {
    const words = withR2(stems(query).map(spell));
    const term = words.length ? byName.get(words.toSorted().join(" ")) : undefined;
    const byGlossary = term ? matchingSections(withR2(stems(term.names[0]))) : [];
    const results = new Map();
    for (const result of [...(term ? [lessonOf(term)] : []), ...matchingSections(words), ...byGlossary]) {
      if (!results.has(result.section.address)) results.set(result.section.address, result);
    }
    return [...results.values()];
  };
}
