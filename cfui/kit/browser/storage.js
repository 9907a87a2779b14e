// Keeps a text in this browser, or reports what is kept when `data.text` is null. A shared text is never written over
// another tab's: that one is reported instead, and Python merges the two. Any other text is the tab's own, and a copy
// is left for new tabs to start from, unless it is private.
const PREFIX = "cflab:"
const LESSONS_KEPT = 20

function stores(data) {
  return data.private ? [sessionStorage] : data.shared ? [localStorage] : [sessionStorage, localStorage]
}

function read(data) {
  return stores(data).map(store => store.getItem(PREFIX + data.name)).find(Boolean) ?? ""
}

function write(data) {
  const { name, text } = data
  if (name.startsWith("lesson:")) {
    const others = JSON.parse(localStorage.getItem(PREFIX + "lessons") ?? "[]").filter(other => other !== name)
    for (const old of others.splice(LESSONS_KEPT - 1)) localStorage.removeItem(PREFIX + old)
    localStorage.setItem(PREFIX + "lessons", JSON.stringify([name, ...others]))
  }
  for (const store of stores(data)) store.setItem(PREFIX + name, text)
}

function exchange(data, warn) {
  // What this tab last read or wrote. It is null while Python's question is still to be answered.
  const seen = ((lab.stored ??= {})[`${data.session} ${data.name}`] ??= { text: data.text && "", reported: 0 })
  let current = seen.text ?? ""
  try {
    if (data.shared || seen.text === null) current = read(data)
    if (!data.shared && seen.text === null) sessionStorage.setItem(PREFIX + data.name, current) // its own from now on
    if (current === seen.text && data.text !== null && data.text !== current && data.heard >= seen.reported) {
      write(data)
      current = seen.text = data.text
    }
  } catch {
    warn(lab.words?.storage)
  }
  if (current !== seen.text) seen.reported = send({ type: "stored", name: data.name, text: current, base: seen.text })
  seen.text = current
}

export default function ({ data, parentElement }) {
  const update = () => exchange(data, warning => (parentElement.textContent = warning))
  update()
  if (!data.shared) return
  window.addEventListener("storage", update)
  return () => window.removeEventListener("storage", update)
}
