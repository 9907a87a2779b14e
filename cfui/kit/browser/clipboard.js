// Streamlit's copy buttons use navigator.clipboard, which browsers withhold on plain http, as in a classroom.

async function writeText(text) {
  // Safari copies only while something is selected. A selection, unlike a text field, leaves the focus where it is.
  const holder = document.body.appendChild(document.createElement("pre"))
  holder.textContent = text
  getSelection().selectAllChildren(holder)
  const fill = event => {
    event.clipboardData.setData("text/plain", text)
    event.preventDefault()
  }
  document.addEventListener("copy", fill)
  const copied = document.execCommand("copy")
  document.removeEventListener("copy", fill)
  holder.remove()
  if (!copied) throw new Error("The browser refused to copy.")
}

export default function () {
  if (!navigator.clipboard) Object.defineProperty(navigator, "clipboard", { value: { writeText } })
}
