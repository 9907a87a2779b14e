// Keeps a text in this browser, or reports what is kept when `data.text` is null. A shared text is never written over
// another tab's: that one is reported instead, and Python merges the two. Any other text is the tab's own, and a copy
// is left for new tabs to start from, unless it is private.
const PREFIX = "cflab:"
const LESSONS_KEPT = 20
const WRITES_KEPT = 12

function stores(data) {
  return data.private ? [sessionStorage] : data.shared ? [localStorage] : [sessionStorage, localStorage]
}

// Two tabs may write at the same instant, each unaware of the other. So a shared text lists the writes that led to it,
// and a tab whose own is not among them merges from the last one that the two have in common.
function stamped(text, writes) {
  return `{"writes":"${writes.join(" ")}"${text === "{}" ? "" : ","}${text.slice(1)}`
}

function read(data) {
  const stored = stores(data).map(store => store.getItem(PREFIX + data.name)).find(Boolean) ?? ""
  const [stamp, writes] = stored.match(/^\{"writes":"([\w ]*)",?/) ?? []
  return stamp ? { text: `{${stored.slice(stamp.length)}`, writes: writes.split(" ") } : { text: stored, writes: ["0"] }
}

function write(data, writes) {
  const { name } = data
  const text = data.shared ? stamped(data.text, writes) : data.text
  if (name.startsWith("lesson:")) {
    const others = JSON.parse(localStorage.getItem(PREFIX + "lessons") ?? "[]").filter(other => other !== name)
    for (const old of others.splice(LESSONS_KEPT - 1)) localStorage.removeItem(PREFIX + old)
    localStorage.setItem(PREFIX + "lessons", JSON.stringify([name, ...others]))
  }
  for (const store of stores(data)) store.setItem(PREFIX + name, text)
}

function exchange(data, warn) {
  // What this tab last read or wrote. The text is null while Python's question is still to be answered.
  const unseen = { text: data.text && "", writes: [], versions: new Map(), reported: 0 }
  const seen = ((lab.stored ??= {})[`${data.session} ${data.name}`] ??= unseen)
  let { text, writes } = { ...seen, text: seen.text ?? "" }
  try {
    if (data.shared || seen.text === null) ({ text, writes } = read(data))
    if (!data.shared && seen.text === null) sessionStorage.setItem(PREFIX + data.name, text) // its own from now on
    if (text === seen.text && data.text !== null && data.text !== text && data.heard >= seen.reported) {
      const longer = [...writes, Math.random().toString(36).slice(2, 10)].slice(-WRITES_KEPT)
      write(data, longer)
      ;[text, writes, seen.text] = [data.text, longer, data.text]
    }
  } catch {
    warn(lab.words?.storage)
  }
  if (text !== seen.text) {
    const common = writes.slice(0, -1).findLast(write => seen.versions.has(write))
    seen.reported = send({ type: "stored", name: data.name, text, base: seen.versions.get(common) ?? seen.text })
  }
  Object.assign(seen, { text, writes }).versions.set(writes.at(-1), text)
  for (const old of [...seen.versions.keys()].slice(0, -WRITES_KEPT)) seen.versions.delete(old)
}

export default function ({ data, parentElement }) {
  const update = () => exchange(data, warning => (parentElement.textContent = warning))
  update()
  if (!data.shared) return
  window.addEventListener("storage", update)
  return () => window.removeEventListener("storage", update)
}
