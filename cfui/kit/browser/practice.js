// A Streamlit form sends nothing until it is submitted, so Practice has none. This gives its boxes what they then lack.
const PAUSE = 250

function onKey({ key, target, isComposing, keyCode }) {
  if (key !== "Enter" || isComposing || keyCode === 229) return
  const steps = target.closest("[class*=st-key-practice_steps]")
  if (!steps || !target.matches("[data-testid=stTextInput] input")) return
  setTimeout(() => steps.querySelector("[class*=st-key-practice_check] button")?.click()) // once the box has sent its text
}

// A text area and a number box have no `live`. They send what they hold on Ctrl+Enter.
function onInput({ target }) {
  if (!target.matches(".st-key-worksheet_order :is(textarea, [type=number])")) return
  clearTimeout(lab.typing)
  lab.typing = setTimeout(() => {
    if (target.type === "number" && !(target.value && target.checkValidity())) return
    target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }))
  }, PAUSE)
}

export default function () {
  if (lab.practiceListens) return
  lab.practiceListens = true
  document.addEventListener("keydown", onKey, true)
  document.addEventListener("input", onInput)
}
