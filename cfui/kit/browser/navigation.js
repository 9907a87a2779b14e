// The links to the pages, in groups, on one line. Groups that do not fit on it go into a menu.

function element(name, className, textContent = "") {
  return Object.assign(document.createElement(name), { className, textContent })
}

class Navigation {
  constructor(parent) {
    this.line = parent.appendChild(element("nav", "cf-pages"))
    this.button = element("button", "cf-menu-button")
    this.menu = Object.assign(element("div", "cf-menu"), { popover: "auto" })
    this.button.popoverTargetElement = this.menu
    this.menu.onclick = event => event.target.matches("a") && this.menu.hidePopover()
    this.menu.addEventListener("beforetoggle", () => {
      const { left, bottom } = this.button.getBoundingClientRect()
      const zoom = this.button.currentCSSZoom ?? 1
      Object.assign(this.menu.style, { left: `${left / zoom}px`, top: `${bottom / zoom + 4}px` })
    })
    this.line.append(this.button, this.menu)
    new ResizeObserver(() => this.fit()).observe(this.line)
    document.fonts.ready.then(() => this.fit())
  }

  draw(data) {
    const layout = JSON.stringify([data.groups, data.labels, data.current])
    this.data = data
    if (layout !== this.layout) this.build()
    this.layout = layout
    for (const [position, link] of this.links.entries()) link.href = data.links[position]
  }

  build() {
    const { ids, labels, groups, current } = this.data
    this.links = ids.map((id, position) =>
      Object.assign(element("a", "", labels[position]), {
        onclick: event => go(event, id),
        ariaCurrent: id === current ? "page" : null,
      }),
    )
    for (const group of this.groups ?? []) group.remove()
    this.groups = groups.map(({ label, pages }) => {
      const group = Object.assign(element("div", "cf-group"), { role: "group", ariaLabel: label })
      const name = Object.assign(element("small", "", label), { ariaHidden: "true" })
      group.append(name, ...pages.map(id => this.links[ids.indexOf(id)]))
      return group
    })
    this.width = null
    this.fit()
  }

  // Measured, since the room depends on the host's buttons and the words on the language.
  fit() {
    if (this.width === this.line.clientWidth) return
    this.width = this.line.clientWidth
    const { groups, words } = this.data
    for (const count of [groups.length, groups.filter(group => group.near).length, 0]) {
      this.button.before(...this.groups.slice(0, count))
      this.menu.append(...this.groups.slice(count))
      Object.assign(this.button, { hidden: count === groups.length, textContent: count ? words.more : words.all })
      this.line.classList.toggle("cf-roomy", count === groups.length)
      if (this.line.scrollWidth <= this.line.clientWidth) break
    }
  }
}

export default function ({ data, parentElement }) {
  ;(parentElement.navigation ??= new Navigation(parentElement)).draw(data)
}
