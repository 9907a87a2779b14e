// A table to select in, type in and paste into. It draws what Python sends and reports what the user does.
// Names and values are only ever set as text. Row and column −1 are the headings.

const FIRST_ROWS = 24 // more than are in view
const LOWEST_ROW = 20 // pixels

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
    this.table.setAttribute("role", "grid")
    this.typed = new Map() // shown in their cells until Python has answered
    this.revealed = FIRST_ROWS
    this.box.onscroll = () => {
      const lacking = this.box.scrollTop + 1.5 * this.box.clientHeight - this.table.offsetHeight
      if (lacking > 0 && this.revealed < this.table.rows.length) this.reveal(this.revealed + lacking / LOWEST_ROW)
    }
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
    this.data = data
    this.cursor ??= data.selected ?? [0, 0]
    this.table.setAttribute("aria-label", data.label)
    this.box.dataset.grid = data.name
    for (const [place, typed] of this.typed) if (typed.number <= data.acknowledged) this.typed.delete(place)
    const hadFocus = this.table.contains(document.activeElement)
    const editing = this.editor && this.cell(...this.cursor)
    const shifted = editing && JSON.stringify(this.names(...this.cursor)) !== JSON.stringify(this.editor.names)
    if (shifted && this.table.rows.length * editing.parentNode.cells.length > (data.rows.length + 1) * (data.columns.length + 1))
      this.commit() // a row or column went away under the editor
    this.resize(data.rows.length + 1, data.columns.length + 1)
    this.cursor = [Math.min(this.cursor[0], data.rows.length - 1), Math.min(this.cursor[1], data.columns.length - 1)]
    this.reveal(this.cursor[0] + 2)
    for (const [row, line] of [...this.table.rows].entries())
      for (const [column, cell] of [...line.cells].entries()) this.drawCell(row - 1, column - 1, cell)
    if (hadFocus && !this.table.contains(document.activeElement)) this.cell(...this.cursor).focus()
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
          Object.assign(remove, { tabIndex: -1, title: "Remove" })
          remove.setAttribute("aria-label", "Remove")
        }
      }
    }
  }

  drawCell(row, column, cell = this.cell(row, column)) {
    const { data } = this
    const inside = row >= 0 && column >= 0
    const place = `${row},${column}`
    const name = row < 0 ? (data.columns[column] ?? data.corner) : data.rows[row]
    const text = this.typed.get(place)?.text ?? (inside ? data.texts[row][column] : name)
    const isSelected = inside && data.selected?.[0] === row && data.selected[1] === column
    const onAxis = !inside && (row < 0 ? data.selected?.[1] === column : data.selected?.[0] === row)
    const refusal = data.refusals[place]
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

  names(row, column) {
    return { row: this.data.rows[row] ?? null, column: this.data.columns[column] ?? null }
  }

  report(type, more = {}) {
    return send({ type, grid: this.data.name, ...this.names(...this.cursor), ...more })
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
    this.cell(...this.cursor).tabIndex = -1
    this.cursor = [+cell.dataset.row, +cell.dataset.column]
    cell.tabIndex = 0
  }

  onClick(event) {
    const cell = event.target.closest("[data-row]")
    if (!cell || this.editor) return
    cell.focus()
    if (event.target.matches("button")) return event.detail < 2 && this.report("remove")
    // A finger has no keyboard to start typing with, so its tap edits, unless it has a cell to select first.
    const touch = event.pointerType === "touch" && (!this.data.selectable || cell.ariaSelected)
    if (this.onHeading || touch) this.edit(null)
    else if (this.data.selectable) this.report("select")
  }

  move(down, right, wrap = false) {
    const first = this.data.structure ? -1 : 0
    let [row, column] = [this.cursor[0] + down, this.cursor[1] + right]
    if (wrap && column >= this.data.columns.length) [row, column] = [row + 1, 0]
    const exists = row >= first && column >= first && row + column > -2 && this.cell(row, column)
    this.reveal(row + 2)
    ;(exists || this.cell(...this.cursor)).focus()
  }

  edit(text) {
    if (!this.canEdit) return
    const [row, column] = this.cursor
    const cell = this.cell(row, column)
    const editor = (this.editor = element("input", "", cell))
    const shown = this.typed.get(`${row},${column}`)?.text ?? this.data.values?.[row]?.[column]
    editor.names = this.names(row, column)
    editor.original = text === null ? (shown ?? cell.firstChild.textContent) : null
    editor.value = editor.original ?? text
    editor.ariaLabel = [editor.names.row, editor.names.column].filter(Boolean).join(", ")
    editor.onblur = () => this.commit()
    editor.focus()
    editor.select()
  }

  commit(keep = true) {
    const { editor } = this
    if (!editor) return
    this.editor = editor.onblur = null
    if (keep && editor.value !== editor.original) this.enter([[editor.value]], editor.names)
    if (document.activeElement === editor) editor.parentNode.focus()
    editor.remove()
  }

  enter(block, names = {}) {
    const number = this.report(this.onHeading ? "rename" : "type", { block, ...names })
    if (block.length > 1 || block[0].length > 1) return
    this.typed.set(this.cursor.join(), { number, text: block[0][0] })
    this.drawCell(...this.cursor)
  }

  onKey(event) {
    if (event.isComposing) return
    const { key, shiftKey } = event
    const arrow = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key]
    const command = (event.ctrlKey || event.metaKey) && !event.altKey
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
      if (!this.onHeading) this.enter([[""]])
      else if (key === "Delete") this.report("remove")
    } else if ((key.length === 1 || key === "Process") && key !== " " && !command && this.canEdit)
      return this.edit("") // the key itself then lands in the editor
    else return
    event.preventDefault()
  }

  onPaste(event) {
    if (!this.table.contains(document.activeElement) || this.onHeading || !this.canEdit) return
    const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r?\n/)
    const spaced = !lines.some(line => line.includes("\t"))
    const block = lines.map(line => (spaced ? line.trim().split(/\s+/) : line.split("\t")))
    if (this.editor && block.length === 1 && block[0].length === 1) return
    event.preventDefault()
    this.commit(false)
    this.enter(block)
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
