// Filters the glossary as one types. The query and the entries are brought to one spelling before they are compared.
const GREEK = { β: "beta 베타", η: "eta 에타", λ: "lambda 람다", μ: "mu 뮤" }
const SPELLINGS = [[/ou/g, "o"], [/z/g, "s"], [/ll/g, "l"], [/center/g, "centr"]] // British and American alike

// Korean is taken apart into letters, so that a syllable still being typed matches. Each syllable counts as a word.
function wordsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "")
  const spelled = SPELLINGS.reduce((words, [from, to]) => words.replace(from, to), plain)
  return spelled.split(/[^\p{L}\p{N}+]+|(?=[\u1100-\u1112])/u).filter(Boolean)
}

// The text from each word on, without spaces or hyphens: "knn" finds "k-NN", and "mu" does not find "formula".
function tailsOf(text) {
  const named = [0, 1].map(language => text.replace(/[βηλμ]/g, letter => GREEK[letter].split(" ")[language]))
  const phrases = [text, ...named].flatMap(each => each.split("|")).map(wordsOf)
  return phrases.flatMap(words => words.map((word, n) => ({ word, tail: words.slice(n).join("") })))
}

// 0 for an entry of that very name, 1 if one of its names begins so, 2 if its meaning has the words, and otherwise -1.
function rankOf(entry, query) {
  const [names, meaning] = (entry.tails ??= [entry.dataset.names, entry.dataset.meaning].map(tailsOf))
  const parts = query.split(/\s+/).map(part => wordsOf(part).join("")).filter(Boolean)
  const stem = part => (part.length > 4 ? part.replace(/(ing|ed|es|s|e)$/, "") : part)
  const has = (tails, part) => tails.some(({ tail }) => tail.startsWith(stem(part)))
  const hasAll = tails => has(tails, parts.join("")) || parts.every(part => has(tails, part))
  const isNamed = names.some(({ word, tail }) => [word, tail].includes(parts.join("")))
  return [isNamed, hasAll(names), hasAll([...names, ...meaning])].indexOf(true)
}

function filter(query) {
  const list = document.querySelector(".cf-glossary")
  const isSearching = wordsOf(query).length > 0
  const all = (list.inOrder ??= [...list.children])
  const ranks = new Map(all.map(each => [each, isSearching && each.dataset.names ? rankOf(each, query) : 0]))
  for (const each of all) each.hidden = ranks.get(each) < 0
  list.append(...[...all].sort((one, other) => ranks.get(one) - ranks.get(other)))
  list.classList.toggle("cf-searching", isSearching)
  return list.querySelector(".cf-entry:not([hidden])")
}

export default function ({ data, parentElement }) {
  if (parentElement.querySelector("input")) return
  const [box, input, status] = ["div", "input", "p"].map(name => document.createElement(name))
  Object.assign(input, { type: "search", ariaLabel: data.label, placeholder: data.hint, spellcheck: false })
  input.oninput = () => (status.textContent = filter(input.value) ? "" : data.none)
  box.className = "cf-search"
  status.role = "status"
  box.append(input, status)
  parentElement.append(box)
}
