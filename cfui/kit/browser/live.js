// HTML that Python redraws in place, with controls that set named numbers. A handle or a slider follows the hand at
// once, and everything else follows as fast as the server answers.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }

// Elements are kept where they can be, and with them the focus, a drag, and a transition.
function morph(old, fresh) {
  const children = [...fresh.childNodes]
  while (old.childNodes.length > children.length) old.lastChild.remove()
  for (const [position, child] of children.entries()) {
    const kept = old.childNodes[position]
    if (!kept) old.append(child)
    else if (kept.nodeName !== child.nodeName || kept.dataset?.name !== child.dataset?.name) kept.replaceWith(child)
    else if (kept.nodeType !== Node.ELEMENT_NODE) kept.nodeValue = child.nodeValue
    else if (!kept.isEqualNode(child)) {
      for (const { name } of [...kept.attributes]) if (!child.hasAttribute(name) && name !== "open") kept.removeAttribute(name)
      for (const { name, value } of child.attributes) if (kept.getAttribute(name) !== value) kept.setAttribute(name, value)
      morph(kept, child)
    }
  }
}

// Where handles crowd, the room for a finger around one covers the next. The nearest is the one that was meant.
function handleUnder({ target, clientX, clientY }) {
  const handle = target.closest(".handle")
  if (!handle || target.matches("text")) return handle
  const distance = each => Math.hypot(each.getScreenCTM().e - clientX, each.getScreenCTM().f - clientY)
  return [...handle.parentNode.children].reduce((best, each) => (distance(each) < distance(best) ? each : best), handle)
}

class Live {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"))
    this.held = new Map() // name → what the hand has set, until Python has drawn it
    this.root.onclick = event => this.onClick(event)
    this.root.oninput = ({ target }) => target.dataset.name && this.set(target.dataset.name, +target.value)
    this.root.onpointerdown = event => this.onPointerDown(event)
    this.root.onkeydown = event => this.onKey(event)
    // Safari ignores touch-action inside an SVG, and would scroll the page.
    this.root.addEventListener("touchstart", event => event.target.closest(".handle") && event.preventDefault())
  }

  draw(data) {
    const fresh = document.createElement("template")
    fresh.innerHTML = data.html
    if (this.subject !== data.subject) {
      this.root.replaceChildren()
      if (data.isTop && this.subject) document.querySelector("[data-testid=stMain]").scrollTo(0, 0)
    }
    this.subject = data.subject
    morph(this.root, fresh.content)
    for (const [name, held] of this.held)
      if (held.number <= data.acknowledged && name !== this.dragged) this.held.delete(name)
    for (const slider of this.root.querySelectorAll("input[data-name]"))
      if (!this.held.has(slider.dataset.name)) slider.value = slider.getAttribute("value")
    for (const name of this.held.keys()) this.place(name)
    setTimeout(() => this.report())
  }

  set(name, value, at = value) {
    const held = this.held.get(name)
    this.held.set(name, { value, at, number: `${held?.value}` === `${value}` ? held.number : Infinity })
    this.place(name)
    this.report()
  }

  // One change is on its way at a time, so that a long drag builds no queue.
  report(atOnce = false) {
    const unsent = [...this.held].filter(([, held]) => held.number === Infinity)
    clearTimeout(this.timer)
    if (!unsent.length) return
    if (lab.pending.length && !atOnce) return void (this.timer = setTimeout(() => this.report(), 30))
    const number = send({ type: "values", set: Object.fromEntries(unsent.map(([name, held]) => [name, held.value])) })
    for (const [, held] of unsent) held.number = number
  }

  place(name) {
    for (const handle of this.root.querySelectorAll(`.handle[data-name="${name}"]`)) {
      const { point, axes, scale } = JSON.parse(handle.dataset.handle)
      for (const [n, at] of [this.held.get(name).at].flat().entries()) point[axes[n]] = at
      const [x, y] = point.map((value, axis) => scale[axis][0] * value + scale[axis][1])
      handle.setAttribute("transform", `translate(${x} ${y})`)
      for (const line of handle.ownerSVGElement.querySelectorAll(`[data-follows="${name}"]`)) {
        line.setAttribute("x2", x)
        line.setAttribute("y2", y)
      }
    }
  }

  move(handle, coordinates, isSmooth) {
    const { least, most, step } = JSON.parse(handle.dataset.handle)
    const at = coordinates.map(value => Math.min(Math.max(value, least), most))
    const snapped = at.map(value => +(Math.round(value / step) * step).toFixed(6))
    this.set(handle.dataset.name, at.length > 1 ? snapped : snapped[0], isSmooth ? at : snapped)
  }

  onPointerDown(down) {
    const handle = handleUnder(down)
    if (!handle) return
    down.preventDefault()
    handle.focus({ preventScroll: true })
    this.root.setPointerCapture(down.pointerId)
    const { axes, scale } = JSON.parse(handle.dataset.handle)
    const picture = handle.ownerSVGElement
    const pixel = event => new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse())
    const { e, f } = handle.transform.baseVal[0].matrix
    const grip = [e - pixel(down).x, f - pixel(down).y] // it does not jump to the middle of a finger
    const under = event => {
      const { x, y } = pixel(event)
      return axes.map(axis => ([x, y][axis] + grip[axis] - scale[axis][1]) / scale[axis][0])
    }
    this.dragged = handle.dataset.name
    this.root.onpointermove = event => this.move(handle, under(event), true)
    this.root.onlostpointercapture = () => {
      const held = this.held.get(this.dragged)
      this.root.onpointermove = this.root.onlostpointercapture = this.dragged = null
      if (!held) return
      held.number = Infinity
      this.move(handle, [held.value].flat(), false)
      this.report(true)
    }
  }

  onKey(event) {
    const handle = event.target.closest(".handle")
    const arrow = ARROWS[event.key]
    if (!handle || !arrow) return
    event.preventDefault()
    const { point, axes, step } = JSON.parse(handle.dataset.handle)
    const now = [this.held.get(handle.dataset.name)?.value ?? axes.map(axis => point[axis])].flat()
    const by = axes.length > 1 ? arrow : [arrow[0] + arrow[1]]
    this.move(handle, now.map((value, n) => value + by[n] * step * (event.shiftKey ? 5 : 1)), false)
  }

  onClick(event) {
    const control = event.target.closest("[data-change]")
    if (!control) return
    this.report(true)
    send({ type: "values", ...JSON.parse(control.dataset.change) })
  }
}

export default function ({ data, parentElement }) {
  ;(parentElement.live ??= new Live(parentElement)).draw(data)
}
