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

// On a phone, what a button brings may be a screen away from it: the first message that is new, or the solution.
function onClick({ target }) {
  if (!target.closest("[class*=st-key-practice_check], [class*=st-key-practice_help], .st-key-worksheet_order .stButton")) return
  const results = "[class*=st-key-practice_steps] .cf-notice, [class*=st-key-practice_solution] h2, .st-key-tab_2 :is(.stDownloadButton, .cf-problem)"
  const shown = () => [...document.querySelectorAll(results)]
  const before = new Map(shown().map(result => [result, result.textContent]))
  lab.results?.disconnect()
  lab.results = new MutationObserver(() => {
    const fresh = shown().find(result => before.get(result) !== result.textContent)
    if (!fresh) return
    lab.results.disconnect()
    fresh.scrollIntoView({ block: fresh.matches("h2") ? "center" : "nearest" })
  })
  lab.results.observe(document.body, { childList: true, subtree: true })
  document.addEventListener("pointerdown", () => lab.results.disconnect(), { once: true })
}

export default function () {
  if (lab.practiceListens) return
  lab.practiceListens = true
  document.addEventListener("keydown", onKey, true)
  document.addEventListener("input", onInput)
  document.addEventListener("click", onClick, true)
}
