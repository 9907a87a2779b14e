"""The look of the rating rows and of the lists. Colors are the shared style sheet's."""

STYLE = """<style>
.st-key-to_rate { row-gap: 0; }
.st-key-to_rate [class*="st-key-row_"] { padding-block: 0.3rem; }
.st-key-to_rate [class*="st-key-row_"] > :first-child { min-width: 0; flex: 1 1 0; }
.st-key-to_rate [data-testid="stFeedback"] { padding: 0.4rem 0; }
.cf-film { line-height: 1.15; overflow: hidden; overflow-wrap: anywhere;
  display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
.cf-lists { display: grid; grid-template-columns: repeat(auto-fit, minmax(14.5rem, 1fr)); gap: 0.6rem 1rem;
  margin-bottom: 0.5rem; }
.cf-lists .cf-heading { padding: 0; }
.cf-lists ol { list-style: none; margin: 0; padding: 0; }
.cf-lists li { margin: 0; padding: 0; border-top: 1px solid var(--cf-line); }
.cf-lists summary { display: flex; flex-wrap: wrap; gap: 0 0.4rem; padding: 0.25rem 0; line-height: 1.2;
  cursor: pointer; }
.cf-lists summary:hover, .cf-lists details[open] { background: var(--cf-tint); }
.cf-name, .cf-reason { flex: 1 1 55%; min-width: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.cf-lists details[open] :is(.cf-name, .cf-reason) { white-space: normal; overflow-wrap: anywhere; }
.cf-score { font-weight: 700; font-variant-numeric: tabular-nums; }
.cf-score small { font-weight: 400; }
.cf-reason, .cf-support { font-size: 0.82rem; opacity: 0.8; }
.cf-working, .cf-working p { font-size: 0.87rem; line-height: 1.25; }
.cf-working .cf-table table { width: 100%; }
.cf-working .cf-table :is(th, td) { padding-inline: 0.2rem; }
</style>"""
