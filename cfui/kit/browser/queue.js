// Every event joins one numbered queue, which outlives page switches. The bridge sends all of it until Python
// acknowledges it, so no edit is lost, however the reruns fall.
const lab = (window.cflab ??= { pending: [], last: 0 })

function send(event) {
  lab.last = Math.max(lab.last + 1, Date.now()) // keeps rising across a reload
  lab.pending.push({ ...event, number: lab.last })
  lab.flush?.()
  return lab.last
}

// Python cannot tell Back from an address that lags, so a chapter enters the history here, and is reported as an event.
function go(click, id, chapter = "") {
  if (click.ctrlKey || click.metaKey || click.shiftKey) return // a new tab or window
  click.preventDefault()
  if (id === lab.page && chapter !== chapterIn(location)) History.prototype.pushState.call(history, {}, "", at(location, chapter))
  lab.wanted = { id, chapter, number: send({ type: "page", id, chapter }) }
}

function chapterIn(address) {
  return new URL(address).searchParams.get("chapter") ?? ""
}

function at(address, chapter) {
  const url = new URL(address, location.href)
  if (chapter) url.searchParams.set("chapter", chapter)
  else url.searchParams.delete("chapter")
  return url
}
