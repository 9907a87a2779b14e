// A slider that Python may move at every step without it being rebuilt.

export default function ({ data, parentElement }) {
  const slider = (parentElement.slider ??= parentElement.appendChild(document.createElement("input")))
  Object.assign(slider, { type: "range", className: "cf-scrubber", min: 0, max: data.last, ariaLabel: data.label })
  const isMoving = slider.held || lab.pending.some(event => event.type === "scrub")
  if (!isMoving) slider.value = data.step // never pull it from under the visitor's hand
  slider.onpointerdown = () => (slider.held = true)
  slider.onpointerup = slider.onpointercancel = () => (slider.held = false)
  slider.onchange = () => send({ type: "scrub", step: +slider.value })
  slider.oninput = () => lab.pending.length || slider.onchange() // while dragging, as fast as the server answers
}
