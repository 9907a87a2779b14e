// A row of links to the pages, or of tabs. Streamlit's own cost a sixth of every click, just for being on the page.

function build(strip, { ids, labels, links }) {
  strip.className = links ? "cf-pages" : "cf-tabs"
  strip.role = links ? "navigation" : "tablist"
  strip.replaceChildren(
    ...labels.map((label, position) => {
      const entry = document.createElement(links ? "a" : "button")
      entry.textContent = label
      entry.role = links ? null : "tab"
      entry.onclick = event => (links ? go(event, ids[position]) : send({ type: "tab", id: ids[position] }))
      entry.onkeydown = event => {
        const next = !links && strip.children[position + { ArrowLeft: -1, ArrowRight: 1 }[event.key]]
        if (!next) return
        event.preventDefault()
        next.focus()
        next.click()
      }
      return entry
    }),
  )
}

export default function ({ data, parentElement }) {
  const strip = (parentElement.strip ??= parentElement.appendChild(document.createElement("div")))
  if (strip.labels !== data.labels.join()) build(strip, data)
  strip.labels = data.labels.join()
  for (const [position, entry] of [...strip.children].entries()) {
    const current = data.ids[position] === data.current
    if (data.links) Object.assign(entry, { href: data.links[position], ariaCurrent: current ? "page" : null })
    else Object.assign(entry, { ariaSelected: `${current}`, tabIndex: current ? 0 : -1 })
  }
}
