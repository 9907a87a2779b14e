// In the projector view, a guided lesson has the first claim on the clicker. What it leaves goes on to bridge.js.
const DIRECTIONS = { PageDown: "forward", ArrowRight: "forward", PageUp: "back", ArrowLeft: "back" }
const USES_ARROWS = "input:not([type=checkbox]), textarea, .cf-grid, [role=slider], [role=tab], [role=radio], [role=listbox]"

export default function ({ data }) {
  lab.guideKeys = data
  lab.onGuideKey ??= event => {
    const buttons = lab.guideKeys[DIRECTIONS[event.key]]
    if (!buttons?.length || !document.querySelector(".st-key-lesson_clicker")) return
    if (event.altKey || event.ctrlKey || event.metaKey) return
    if (event.key.startsWith("Arrow") && event.target.closest?.(USES_ARROWS)) return
    event.preventDefault()
    send({ type: "press", buttons })
  }
  // Adding the same listener again does nothing. In Community Cloud's frame, keys may go to the page around it.
  for (const page of [document, window.frameElement?.ownerDocument]) page?.addEventListener("keydown", lab.onGuideKey, true)
}
