// Keeps a text in this browser, or reads it back when `data.text` is null. A tab's own copy comes first,
// so that two tabs do not swap their work on a refresh.
const PREFIX = "cflab:"
const LESSONS_KEPT = 20

function write(name, text) {
  if (name.startsWith("lesson:")) {
    const others = JSON.parse(localStorage.getItem(PREFIX + "lessons") ?? "[]").filter(other => other !== name)
    for (const old of others.splice(LESSONS_KEPT - 1)) localStorage.removeItem(PREFIX + old)
    localStorage.setItem(PREFIX + "lessons", JSON.stringify([name, ...others]))
  }
  sessionStorage.setItem(PREFIX + name, text)
  localStorage.setItem(PREFIX + name, text)
}

export default function ({ data, parentElement }) {
  const asking = `${data.session} ${data.name}`
  let text = ""
  try {
    if (data.text !== null) return write(data.name, data.text)
    text = sessionStorage.getItem(PREFIX + data.name) ?? localStorage.getItem(PREFIX + data.name) ?? ""
  } catch {
    parentElement.textContent = "This browser's storage is blocked or full, so a refresh will lose this work."
  }
  if (data.text === null && parentElement.asked !== asking) send({ type: "stored", name: data.name, text })
  parentElement.asked = asking
}
