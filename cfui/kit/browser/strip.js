// A row of tabs. Streamlit's own cost a sixth of every click, just for being on the page.

function build(strip, { ids, labels }) {
  Object.assign(strip, { className: "cf-tabs", role: "tablist" })
  strip.replaceChildren(
    ...labels.map((label, position) => {
      const tab = Object.assign(document.createElement("button"), { textContent: label, role: "tab" })
      tab.onclick = () => {
        send({ type: "tab", id: ids[position] })
        strip.scrollIntoView({ block: "nearest" }) // its scroll margin makes room for what the tab opens
      }
      tab.onkeydown = event => {
        const next = strip.children[position + { ArrowLeft: -1, ArrowRight: 1 }[event.key]]
        if (!next) return
        event.preventDefault()
        next.focus()
        next.click()
      }
      return tab
    }),
  )
}

export default function ({ data, parentElement }) {
  const strip = (parentElement.strip ??= parentElement.appendChild(document.createElement("div")))
  if (strip.labels !== data.labels.join()) build(strip, data)
  strip.labels = data.labels.join()
  for (const [position, tab] of [...strip.children].entries()) {
    const current = data.ids[position] === data.current
    Object.assign(tab, { ariaSelected: `${current}`, tabIndex: current ? 0 : -1 })
  }
}
