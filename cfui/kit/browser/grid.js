// A table to select in, type in and paste into. It draws what Python sends and reports what the user does.
// Names and values are only ever set as text. Row and column −1 are the headings.

const FIRST_ROWS = 24 // more than are in view
const LOWEST_ROW = 20 // pixels
const NUMBER = /^\s*[-−]?[\d.,/]+\s*$/

function element(name, className = "", parent = null) {
  const made = document.createElement(name)
  made.className = className
  parent?.append(made)
  return made
}

function setOrRemove(cell, attribute, value) {
  if (value) cell.setAttribute(attribute, value)
  else cell.removeAttribute(attribute)
}

class Grid {
  constructor(parent) {
    this.box = element("div", "cf-grid", parent)
    this.table = element("table", "", this.box)
    Object.assign(this.table, { role: "grid", tabIndex: -1 })
    this.typed = new Map() // shown in their cells, by key, until Python has answered
    this.revealed = FIRST_ROWS
    this.box.onscroll = () => {
      const lacking = this.box.scrollTop + 1.5 * this.box.clientHeight - this.table.offsetHeight
      if (lacking > 0 && this.revealed < this.table.rows.length) this.reveal(this.revealed + lacking / LOWEST_ROW)
    }
    this.table.onpointerdown = event => (this.pointer = event.pointerType) // iOS calls every click a mouse's
    this.table.onclick = event => this.onClick(event)
    this.table.ondblclick = event => event.target.closest("[data-row]") && !this.editor && this.edit(null)
    this.table.onkeydown = event => this.onKey(event)
    this.table.addEventListener("focusin", event => this.onFocus(event))
    document.addEventListener("paste", (this.paste = event => this.onPaste(event)))
  }

  cell(row, column) {
    return this.table.rows[row + 1]?.cells[column + 1]
  }

  draw(data) {
    const focused = document.activeElement
    const hadFocus = this.table.contains(focused)
    const [row, column] = this.data ? this.follow(data) : (data.selected ?? [0, 0])
    const isGone = row === undefined || column === undefined
    if (isGone) this.commit()
    const { editor, data: before } = this
    this.data = data
    this.table.setAttribute("aria-label", data.label)
    this.box.dataset.grid = data.name
    for (const [place, typed] of this.typed) if (typed.number <= data.acknowledged) this.typed.delete(place)
    if (editor) editor.onblur = null // moving it is not leaving it
    this.resize(data.rows.length + 1, data.columns.length + 1)
    this.cursor = isGone ? [0, 0] : [row, column]
    this.reveal(this.cursor[0] + 2)
    for (const [row, line] of [...this.table.rows].entries())
      for (const [column, cell] of [...line.cells].entries()) this.drawCell(row - 1, column - 1, cell)
    const home = this.cell(...this.cursor)
    if (editor && editor.parentNode !== home) home.append(editor)
    if (hadFocus && isGone) this.table.focus() // or what is still being typed would land in another row
    else if (hadFocus && focused !== this.table && !home.contains(document.activeElement)) (editor ?? home).focus()
    if (editor) editor.onblur = () => this.commit()
    if (before && data.structure && !hadFocus) this.showChange(before)
  }

  // A button has changed the matrix, perhaps from a screen away, or beyond the rows and columns in view.
  showChange(before) {
    const { rows, columns, texts } = this.data
    if (`${[rows, columns, texts]}` === `${[before.rows, before.columns, before.texts]}`) return
    const gained = (now, earlier) => now.length > earlier.length && `${now.slice(0, -1)}` === `${earlier}`
    if (gained(rows, before.rows)) {
      this.reveal(rows.length + 1)
      this.box.scrollTop = this.box.scrollHeight
    }
    if (gained(columns, before.columns)) this.box.scrollLeft = this.box.scrollWidth
    this.box.scrollIntoView({ block: "nearest" })
  }

  // Where the cursor's row and column are in the new data. A restarted server knows them by their names.
  follow(data) {
    const known = data.session === this.data.session ? this.data.keys : [this.data.rows, this.data.columns]
    return this.cursor.map((position, axis) => {
      if (position < 0) return position
      const found = data.keys[axis].indexOf(known[axis][position])
      return found < 0 ? undefined : found
    })
  }

  // Laying out 10,000 cells takes a second, so a margin stands in for the rows that nobody has come to yet.
  reveal(count) {
    this.revealed = Math.max(this.revealed, Math.ceil(count))
    for (const [row, line] of [...this.table.rows].entries()) line.toggleAttribute("hidden", row >= this.revealed)
    this.table.style.marginBottom = `${2.3 * Math.max(this.table.rows.length - this.revealed, 0)}rem`
  }

  resize(rows, columns) {
    while (this.table.rows.length > rows) this.table.deleteRow(-1)
    while (this.table.rows.length < rows) this.table.insertRow()
    for (const [row, line] of [...this.table.rows].entries()) {
      while (line.cells.length > columns) line.deleteCell(-1)
      for (let column = line.cells.length; column < columns; column++) {
        const cell = element(row && column ? "td" : "th", "", line)
        element("span", "", cell)
        if (!row && !column) continue
        Object.assign(cell.dataset, { row: row - 1, column: column - 1 })
        if (this.data.structure && !(row && column)) {
          const remove = element("button", "remove", cell)
          Object.assign(remove, { tabIndex: -1, title: this.data.remove, onmousedown: event => event.preventDefault() })
          remove.setAttribute("aria-label", this.data.remove)
        }
      }
    }
  }

  drawCell(row, column, cell = this.cell(row, column)) {
    const { data } = this
    const inside = row >= 0 && column >= 0
    const name = row < 0 ? (data.columns[column] ?? data.corner) : data.rows[row]
    const text = this.typedAt(row, column) ?? (inside ? data.texts[row][column] : name)
    const isSelected = inside && data.selected?.[0] === row && data.selected[1] === column
    const onAxis = !inside && (row < 0 ? data.selected?.[1] === column : data.selected?.[0] === row)
    const refusal = data.refusals[`${row},${column}`]
    const marks = `${(inside && data.marks?.[row][column]) || ""}${isSelected ? " selected" : ""}${onAxis ? " axis" : ""}${refusal ? " refused" : ""}`
    const shade = inside ? (data.shades?.[row][column] ?? 0) : 0
    const note = (inside && data.notes?.[row][column]) || ""
    const tabIndex = row === this.cursor[0] && column === this.cursor[1] ? 0 : -1
    const look = [text, marks, shade, note, refusal].join("\n")
    if (cell.getAttribute("tabindex") !== `${tabIndex}` && (row >= 0 || column >= 0)) cell.tabIndex = tabIndex
    if (cell.look === look) return
    cell.look = look
    cell.firstChild.textContent = text
    cell.className = marks
    setOrRemove(cell, "title", refusal ?? (inside ? "" : name))
    setOrRemove(cell, "data-note", note)
    cell.ariaSelected = isSelected ? "true" : null
    cell.style.backgroundColor = shade ? `rgb(${shade > 0 ? "43 131 201" : "213 94 0"} / ${Math.abs(shade)}%)` : ""
  }

  keysAt(row, column) {
    return { row: this.data.keys[0][row] ?? null, column: this.data.keys[1][column] ?? null }
  }

  namesAt(row, column) {
    return { row: this.data.rows[row] ?? null, column: this.data.columns[column] ?? null }
  }

  typedAt(row, column) {
    return this.typed.size ? this.typed.get(JSON.stringify(this.keysAt(row, column)))?.text : undefined
  }

  report(type, more = {}, at = this.cursor) {
    const { name: grid, session } = this.data
    return send({ type, grid, session, ...this.keysAt(...at), names: this.namesAt(...at), ...more })
  }

  get onHeading() {
    return Math.min(...this.cursor) < 0
  }

  get canEdit() {
    return this.onHeading ? this.data.structure : this.data.editable
  }

  onFocus(event) {
    const cell = event.target.closest("[data-row]")
    if (!cell || this.editor) return
    this.wrapped = false
    this.cell(...this.cursor).tabIndex = -1
    this.cursor = [+cell.dataset.row, +cell.dataset.column]
    cell.tabIndex = 0
  }

  onClick(event) {
    const cell = event.target.closest("[data-row]")
    if (event.target.matches("button")) {
      this.commit()
      return event.detail < 2 && this.report("remove", {}, [+cell.dataset.row, +cell.dataset.column])
    }
    if (event.target.closest("th") === this.cell(-1, -1)) this.cell(0, 0).focus() // where a whole table is pasted
    if (!cell || this.editor) return
    cell.focus()
    // A finger has no keyboard to start typing with, so its tap edits, unless it has a cell to select first.
    const touch = this.pointer === "touch" && (!this.data.selectable || cell.ariaSelected)
    if (this.onHeading || touch) this.edit(null)
    else if (this.data.selectable) this.report("select")
  }

  move(down, right, wrap = false) {
    const first = this.data.structure ? -1 : 0
    let [row, column] = [this.cursor[0] + down, this.cursor[1] + right]
    if (wrap && column >= this.data.columns.length) [row, column] = [row + 1, first]
    else if (wrap && column < first) [row, column] = [row - 1, this.data.columns.length - 1]
    const exists = row >= first && column >= first && row + column > -2 && this.cell(row, column)
    this.reveal(row + 2)
    const wraps = wrap && row > this.cursor[0] && row > 0
    ;(exists || this.cell(...this.cursor)).focus()
    this.wrapped = wraps
  }

  edit(text) {
    if (!this.canEdit) return
    const [row, column] = this.cursor
    const cell = this.cell(row, column)
    const editor = (this.editor = element("input", "", cell))
    const shown = this.typedAt(row, column) ?? this.data.values?.[row]?.[column]
    editor.original = text === null ? (shown ?? cell.firstChild.textContent) : null
    editor.value = editor.original ?? text
    editor.ariaLabel = Object.values(this.namesAt(row, column)).filter(Boolean).join(", ")
    editor.onblur = () => this.commit()
    editor.focus()
    editor.select()
  }

  commit(keep = true) {
    const { editor } = this
    if (!editor) return
    this.editor = editor.onblur = null
    const at = keep && this.isRatingOnName(editor.value) ? [this.cursor[0], 0] : this.cursor
    if (keep && editor.value !== editor.original) this.enter(editor.value, at)
    if (document.activeElement === editor) this.cell(...at).focus()
    editor.remove()
  }

  // Tab stops at the next name. Someone who types on with a rating skips it, unless the names are numbers too.
  isRatingOnName(text) {
    const [row, column] = this.cursor
    const above = this.typedAt(row - 1, -1) ?? this.data.rows[row - 1]
    return this.wrapped && column < 0 && NUMBER.test(text) && !NUMBER.test(above)
  }

  enter(text, at = this.cursor) {
    const number = this.report(Math.min(...at) < 0 ? "rename" : "type", { block: [[text]] }, at)
    this.typed.set(JSON.stringify(this.keysAt(...at)), { number, text })
    this.drawCell(...at)
  }

  onKey(event) {
    // Safari ends a composition, such as a Korean syllable, before it reports the Enter that confirmed it.
    if (event.isComposing || (this.editor && event.keyCode === 229)) return
    const { key, shiftKey } = event
    const arrow = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key]
    const command = (event.ctrlKey || event.metaKey) && !event.altKey
    if (event.target === this.table && !arrow && !command) return // the cursor's row or column went away
    if (this.editor) {
      const movesCaret = arrow?.[1] && (this.editor.original !== null || this.onHeading)
      const next = { Enter: [shiftKey ? -1 : 1, 0], Tab: [0, shiftKey ? -1 : 1, true], Escape: [0, 0] }[key] ?? arrow
      if (!next || movesCaret) return
      this.commit(key !== "Escape")
      this.move(...next)
      this.tabbing = key === "Tab"
    } else if (arrow) this.move(...arrow)
    else if (key === "Tab" && this.tabbing) {
      // While someone types along a row, Tab skips a cell. At the table's end, or after Escape, it leaves.
      const from = this.cursor.join()
      this.move(0, shiftKey ? -1 : 1, true)
      if (from === this.cursor.join()) return void (this.tabbing = false)
    } else if (key === "Escape") this.tabbing = false
    else if (command && /^[zy]$/i.test(key)) this.report(shiftKey || /y/i.test(key) ? "redo" : "undo")
    else if ((key === "Enter" || key === " ") && this.data.selectable) this.report("select")
    else if (key === "Enter" || key === "F2") this.edit(null)
    else if ((key === "Delete" || key === "Backspace") && this.canEdit) {
      if (!this.onHeading) this.enter("")
      else if (shiftKey) this.report("remove")
      else this.edit("") // as in a spreadsheet: the name goes, and the ratings stay
    } else if ((key.length === 1 || event.keyCode === 229) && key !== " " && !command && this.canEdit)
      return this.edit("") // the key itself then lands in the editor
    else return
    event.preventDefault()
  }

  onPaste(event) {
    if (!this.cell(...this.cursor).contains(document.activeElement) || !this.canEdit) return
    const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r\n?|\n/)
    const block = lines.map(line => line.split("\t"))
    const isOneEntry = block.length === 1 && block[0].length === 1 && (this.onHeading || !/\S\s+\S/.test(lines[0]))
    if (this.editor && isOneEntry) return
    event.preventDefault()
    this.commit(false)
    if (isOneEntry) this.enter(lines[0])
    else this.report("paste", { block })
  }
}

export default function ({ data, parentElement }) {
  const grid = (parentElement.grid ??= new Grid(parentElement))
  grid.draw(data)
  return () => {
    if (grid.table.isConnected) return // Streamlit also cleans up after a call that the next one overtook
    grid.commit()
    document.removeEventListener("paste", grid.paste)
  }
}
