// Every event joins one numbered queue, which outlives page switches. The bridge sends all of it until Python
// acknowledges it, so no edit is lost, however the reruns fall.
const lab = (window.cflab ??= { pending: [], last: 0 })

function send(event) {
  lab.last = Math.max(lab.last + 1, Date.now()) // keeps rising across a reload
  lab.pending.push({ ...event, number: lab.last })
  lab.flush?.()
  return lab.last
}
