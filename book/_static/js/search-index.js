// Finds the sections for a query. A section that teaches a term of the glossary comes before the rest.

export const WORD = /[\p{L}\p{N}]+(?:['’]s)?/gu;
const COMMON = new Set("a an and are as do does for how i in is it of the to what when why with".split(" "));

/** One form for a word's case, accents, plural and British or American ending. */
export const stem = (word) =>
  word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]s$/gu, "")
    .replace(/([iy])z(?=e|ation|ing)/, "$1s")
    .replace(/(?<=..[^su])s$/, "");

const words = (text) => text.replace(/\bR[- ]squared?\b/gi, "R2").match(WORD) ?? [];
const slipsAllowed = (word) => (word.length < 4 ? 0 : word.length < 5 ? 1 : 2);

function indexOf(documents, fields, processTerm) {
  const index = new MiniSearch({ fields, tokenize: words, processTerm });
  index.addAll(documents.map((document, id) => ({ ...document, id })));
  return index;
}

export function searcher({ sections, terms }) {
  const names = terms.flatMap((term) => term.names.map((name) => ({ name, term })));
  const byAddress = new Map(sections.map((section) => [section.address, section]));
  const uncommon = (word) => (COMMON.has(word.toLowerCase()) ? null : stem(word));
  const nameIndex = indexOf(names, ["name"], uncommon);
  const sectionIndex = indexOf(sections, ["heading", "page", "text", "code"], uncommon);
  const length = (text) => words(text).filter(uncommon).length;
  // A word that a lesson uses is not taken for a misspelling of another.
  const fuzzy = (word) => (sectionIndex.search(word).some(({ id }) => sections[id].isLesson) ? 0 : slipsAllowed(word));

  function namedTerms(query) {
    const hits = nameIndex.search(query, { combineWith: "AND", fuzzy });
    return hits.filter(({ id }) => length(names[id].name) === length(query)).slice(0, 1);
  }

  function matchingSections(query) {
    const options = {
      fuzzy,
      prefix: (word, position, all) => word.length > 3 && position === all.length - 1,
      boost: { heading: 4, page: 1.5, code: 0.5 },
      boostDocument: (id) => (sections[id].isLesson ? 1 : 0.4),
    };
    const withAll = sectionIndex.search(query, { ...options, combineWith: "AND" });
    return withAll.length ? withAll : sectionIndex.search(query, options);
  }

  /** Each result has a section, the words that matched, and perhaps the term that it teaches. */
  return (query) => {
    const [term] = namedTerms(query).map(({ id }) => names[id].term);
    const hits = [query, ...(term ? term.names.slice(0, 1) : [])].flatMap(matchingSections);
    const results = new Map();
    if (term) {
      const section = byAddress.get(term.address) ?? { address: term.address, heading: term.names[0], place: "Glossary" };
      results.set(term.address, { section, term });
    }
    for (const { id, terms: matched } of hits) {
      const section = sections[id];
      if (!results.has(section.address)) results.set(section.address, { section, matched });
    }
    return [...results.values()];
  };
}
