// Keeps the names on a map apart, as it moves or is turned. Only the browser knows how large they are and where they
// fall. Each takes a free side of its point, and one that finds none waits out of sight.
const SIDES = [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, 1], [1, 1], [-1, -1], [0, -2.1], [0, 2.1]]
const BESIDE = [[1, 0], [-1, 0]] // where each point has a row of its own
const DOT = 5 // its radius, in pixels

function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect()
  return { x: x + width / 2, y: y + height / 2, width, height }
}

function touch(one, other) {
  const apart = (axis, size) => Math.abs(one[axis] - other[axis]) >= (one[size] + other[size]) / 2
  return !apart("x", "width") && !apart("y", "height")
}

function tidy(map) {
  const { sides, choices } = map
  const find = selector => [...map.querySelectorAll(selector)]
  const names = find(".textpoint text, .annotation-text, .mark-text.role-mark text")
  for (const name of names) name.style.translate = ""
  const boxes = names.map(boxOf)
  // In 3-D the points are on a canvas, and each name is drawn right on its own.
  const marks = find(".scatterlayer .point, .mark-symbol.role-mark path:not([opacity='0'])")
  const dots = (marks.length ? marks.map(boxOf) : boxes).map(({ x, y }) => ({ x, y, width: 2 * DOT, height: 2 * DOT }))
  const taken = [...dots]
  const frame = boxOf(map.querySelector("svg.marks, .main-svg") ?? map)
  const crowd = dots.map(dot => dots.filter(other => Math.hypot(dot.x - other.x, dot.y - other.y) < 8 * DOT).length)
  const named = [...boxes.keys()].filter(n => boxes[n].width && dots[n])
  for (const n of named.sort((one, other) => crowd[other] - crowd[one])) { // those with the least room choose first
    const box = boxes[n]
    const at = ([right, down]) => ({
      x: dots[n].x + right * (box.width / 2 + DOT + (down ? 0 : 2)),
      y: dots[n].y + down * (box.height / 2 + DOT),
      width: box.width,
      height: box.height - 2,
    })
    const isFree = place =>
      Math.abs(place.x - frame.x) <= (frame.width - place.width) / 2 && !taken.some(other => touch(place, other))
    sides[n] = [sides[n] ?? choices[0], ...choices].find(side => isFree(at(side))) // its last side first, against flicker
    names[n].style.visibility = sides[n] ? "" : "hidden"
    if (!sides[n]) continue
    const place = at(sides[n])
    taken.push(place)
    names[n].style.translate = `${place.x - box.x}px ${place.y - box.y}px`
  }
}

export default function ({ data, parentElement }) {
  const map = parentElement.closest(".st-key-named")
  const changes = { subtree: true, childList: true, attributeFilter: ["transform", "x", "y"] }
  if (!map.sides) new MutationObserver(() => tidy(map)).observe(map, changes)
  if (map.inRows === data.inRows) return
  Object.assign(map, { inRows: data.inRows, sides: [], choices: data.inRows ? BESIDE : SIDES })
  tidy(map)
}
