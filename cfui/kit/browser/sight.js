// Nothing is out of sight unnoticed: a box that scrolls shows where there is more, and a new message is scrolled to.
const SCROLLERS = ".cf-grid, .cf-table, div.formula, .st-key-player"

function markEdges(box) {
  const right = box.scrollWidth - box.clientWidth - box.scrollLeft
  const below = box.matches(".formula") ? 0 : box.scrollHeight - box.clientHeight - box.scrollTop
  const hidden = { left: box.scrollLeft, right, above: box.scrollTop, below }
  const sides = Object.keys(hidden).filter(side => hidden[side] > 3)
  if (!sides.length) return box.removeAttribute("data-more")
  box.dataset.more = sides.join(" ")
  // The signs go beside the columns that stay put.
  const headings = [...(box.querySelector("tr")?.cells ?? [])]
  const pinned = (cell, side) => (cell && getComputedStyle(cell)[side] === "0px" ? cell.offsetWidth : 0)
  const sizes = { height: box.clientHeight, left: pinned(headings[0], "left"), right: pinned(headings.at(-1), "right") }
  for (const [name, size] of Object.entries(sizes)) box.style.setProperty(`--cf-${name}`, `${size}px`)
  box.style.setProperty("--cf-page", getComputedStyle(document.querySelector(".stApp")).backgroundColor)
}

function look() {
  document.querySelectorAll(SCROLLERS).forEach(markEdges)
  const notice = lab.message && document.querySelector(".st-key-messages .cf-notice")
  if (notice && lab.message !== lab.messageSeen) notice.scrollIntoView({ block: "nearest" })
  lab.messageSeen = notice && lab.message
}

function lookSoon() {
  clearTimeout(lab.looking)
  lab.looking = setTimeout(look, 100) // once the page is drawn, so that measuring costs a click nothing
}

export default function ({ data }) {
  if (!lab.looking) {
    new MutationObserver(lookSoon).observe(document.body, { childList: true, subtree: true })
    window.addEventListener("resize", lookSoon)
    document.addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && markEdges(target), true)
  }
  lab.message = data.message
  lookSoon()
}
