// Carries the queue to Python, and makes the arrow keys and a clicker step through the page.
const FORWARD = ["reveal", "step_forward"]
const BACK = ["step_back", "conceal"]
const KEYS = { ArrowRight: FORWARD, ArrowLeft: BACK }
const CLICKER = { PageDown: FORWARD, PageUp: BACK }

const RESULTS = { ".st-key-hiding": "tabs", "[class*=st-key-use_]": "transport" } // where these buttons take effect

const part = key => document.querySelector(`.st-key-${key}`)
const canPress = key => part(key)?.querySelector("button:enabled")

function onKey(event) {
  const buttons = KEYS[event.key] ?? (lab.projector && CLICKER[event.key])
  if (!buttons || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return
  const usesArrows = "input:not([type=checkbox]), textarea, [role=slider], [role=tab], [role=radio], [role=listbox]"
  if (event.key in KEYS && event.target.closest?.(usesArrows)) return
  if (event.key in CLICKER) document.querySelector(".st-key-projector_menu [aria-expanded=true]")?.click() // it covers the page
  const onPage = buttons.filter(part)
  if ((buttons === FORWARD && play()) || (event.key in CLICKER && leaf(buttons === FORWARD))) return event.preventDefault()
  if (!onPage.length) return
  event.preventDefault()
  send({ type: "press", buttons: onPage }) // not a click: Streamlit merges quick clicks into one
}

// Starts the animation, if there is one with frames left to play.
function play() {
  const plot = part("player")?.querySelector(".js-plotly-plot")
  const slider = plot?.layout?.sliders[0]
  if (!slider || slider.active === slider.steps.length - 1) return false
  plot.querySelector(".updatemenu-button").dispatchEvent(new MouseEvent("click"))
  return true
}

// With nothing left to reveal or step through, a clicker goes on down the page and through its tabs. Back is the top.
function leaf(forward) {
  const main = document.querySelector("[data-testid=stMain]")
  const tabs = part("tabs")
  if (!tabs || (forward ? lab.pending.length || canPress("reveal") || canPress("step_end") : !main.scrollTop)) return false
  const top = tabs.getBoundingClientRect().top
  const next = tabs.querySelector("[aria-selected=true] + [role=tab]")
  if (!forward) main.scrollTo(0, 0)
  else if (main.scrollTop + main.clientHeight < main.scrollHeight - 2) {
    const screenful = 0.8 * main.clientHeight
    main.scrollBy(0, top > 2 ? Math.min(top, screenful) : screenful)
  } else if (next) {
    next.click()
    tabs.scrollIntoView()
  }
  return true
}

// A restarted server knows none of the widgets on the page, and would drop a click on one. So they are shut, from the
// moment that the connection is lost until the page has been drawn again.
function shut(isShut) {
  lab.isShut = isShut
  // Streamlit's dialog about the lost connection would keep the visitor from the matrix, which works on.
  lab.dialogs ??= new MutationObserver(() => document.querySelector("[role=dialog] button[aria-label=Close]")?.click())
  if (isShut) lab.dialogs.observe(document.body, { childList: true, subtree: true })
  else lab.dialogs.disconnect()
  document.documentElement.classList.toggle("cf-shut", isShut)
  const widgets = ".stElementContainer:not(:has(.stBidiComponent, .stHtml)), .stPopover"
  for (const widget of document.querySelectorAll(isShut ? widgets : ":is(.stElementContainer, .stPopover)[inert]"))
    widget.inert = isShut
}

function watchConnection() {
  const app = document.querySelector("[data-test-connection-state]")
  new MutationObserver(() => {
    if (app.dataset.testConnectionState !== "CONNECTED") {
      lab.greeting = null
      shut(true)
    } else if (lab.isShut && !lab.greeting) lab.greeting = send({ type: "hello" })
    else if (lab.isShut && !lab.pending.length && app.dataset.testScriptState === "notRunning") shut(false)
  }).observe(app, { attributeFilter: ["data-test-connection-state", "data-test-script-state", "data-acknowledged"] })
  return app
}

// A run that was asked for on the page before can overtake the switch, and draw that page again. So the page that the
// visitor wants is asked for anew, until they have arrived and done something else.
function insist({ page, acknowledged }) {
  const { wanted } = lab
  if (!wanted || wanted.number > acknowledged) return
  wanted.isReached = page === wanted.id
  if (!wanted.isReached) wanted.number = send({ type: "page", id: wanted.id, chapter: wanted.chapter })
}

function install() {
  for (const type of ["pointerdown", "keydown", "popstate"])
    window.addEventListener(type, () => (type === "popstate" || lab.wanted?.isReached) && (lab.wanted = null), true)
  document.addEventListener("keydown", onKey)
  if (window.top !== window) {
    // Community Cloud frames the app, and puts its own buttons at the top right. Keys go to its page at first.
    document.documentElement.classList.add("cf-framed")
    window.frameElement?.ownerDocument.addEventListener("keydown", onKey)
    window.focus()
  }
  lab.app = watchConnection()
  setInterval(() => lab.pending.length && lab.flush(), 2000) // what is sent while the connection is down is dropped
  // The address changes with every click. Replace it in place, so that Back still leads to the previous page.
  const push = history.pushState.bind(history)
  history.pushState = (state, title, url) =>
    new URL(url, location.href).pathname === location.pathname
      ? history.replaceState(state, title, at(url, chapterIn(location)))
      : push(state, title, url)
  window.addEventListener("popstate", () => send({ type: "chapter", chapter: chapterIn(location) }))
  document.addEventListener("click", event => {
    const link = event.target.closest("a[data-page]")
    if (link) go(event, link.dataset.page, link.dataset.chapter)
    for (const [buttons, place] of Object.entries(RESULTS))
      if (event.target.closest(`${buttons} button`)) part(place).scrollIntoView()
  })
}

export default function ({ data, setStateValue }) {
  if (!lab.flush) install()
  lab.projector = data.projector
  lab.page = data.page
  lab.words = data.words
  document.body.dataset.waiting = data.words.waiting
  lab.pending = lab.pending.filter(event => event.number > data.acknowledged)
  lab.app.dataset.acknowledged = data.acknowledged
  lab.flush = () => {
    for (const event of lab.pending) // a restarted server knows rows and columns by their names
      if (event.session !== data.session) Object.assign(event, event.names)
    setStateValue("queue", { session: data.session, events: lab.pending })
  }
  // A new page, or a restarted server, has not seen what is still waiting.
  const receiver = `${data.session} ${data.page}`
  if (lab.receiver !== receiver && lab.pending.length) lab.flush()
  lab.receiver = receiver
  insist(data)
}
