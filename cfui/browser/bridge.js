// Carries the queue to Python, and makes the arrow keys and a clicker step through the page.
const FORWARD = ["reveal", "step_forward"]
const BACK = ["step_back", "conceal"]
const KEYS = { ArrowRight: FORWARD, ArrowLeft: BACK }
const CLICKER = { PageDown: FORWARD, PageUp: BACK }

function onKey(event) {
  const buttons = KEYS[event.key] ?? (lab.projector && CLICKER[event.key])
  if (!buttons || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return
  const usesArrows = "input:not([type=checkbox]), textarea, [role=slider], [role=tab], [role=radio], [role=listbox]"
  if (event.key in KEYS && event.target.closest?.(usesArrows)) return
  const onPage = buttons.filter(key => document.querySelector(`.st-key-${key}`))
  if (!onPage.length) return
  event.preventDefault()
  send({ type: "press", buttons: onPage }) // not a click: Streamlit merges quick clicks into one
}

function install() {
  document.addEventListener("keydown", onKey)
  setInterval(() => lab.pending.length && lab.flush(), 2000) // what is sent while the connection is down is dropped
  // The address changes with every click. Replace it in place, so that Back still leads to the previous page.
  const push = history.pushState.bind(history)
  history.pushState = (state, title, url) =>
    new URL(url, location.href).pathname === location.pathname
      ? history.replaceState(state, title, url)
      : push(state, title, url)
}

export default function ({ data, setStateValue }) {
  if (!lab.flush) install()
  lab.projector = data.projector
  lab.pending = lab.pending.filter(event => event.number > data.acknowledged)
  lab.flush = () => setStateValue("queue", { session: data.session, events: lab.pending })
  // A new page, or a restarted server, has not seen what is still waiting.
  const receiver = `${data.session} ${data.page}`
  if (lab.receiver !== receiver && lab.pending.length) lab.flush()
  lab.receiver = receiver
}
