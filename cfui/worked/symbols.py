"""The LaTeX commands that stand for a piece of text. To teach the typesetter another, add it here."""

THIN, GLUE = "\u202f", "\u00a0"  # spaces at which no line breaks


def _commands(table: str) -> dict[str, str]:
    words = table.split()
    return {f"\\{name}": text for name, text in zip(words[::2], words[1::2], strict=True)}


LETTERS = _commands(  # set in italics
    """alpha α  beta β  gamma γ  delta δ  epsilon ϵ  varepsilon ε  zeta ζ  eta η  theta θ  iota ι  kappa κ  lambda λ
    mu μ  nu ν  xi ξ  pi π  rho ρ  sigma σ  tau τ  upsilon υ  phi ϕ  varphi φ  chi χ  psi ψ  omega ω  ell ℓ"""
)
FUNCTIONS = {
    f"\\{name}": name
    for name in ("arccos", "arg", "cos", "det", "exp", "lim", "ln", "log", "max", "min", "sin", "tanh")
}
BIG_OPERATORS = _commands("sum Σ  prod Π")

# A line may break before these, but not after them.
_WIDE = {sign: sign for sign in "=+<>:"} | _commands(
    """le ≤  leq ≤  ge ≥  geq ≥  ne ≠  neq ≠  ll ≪  gg ≫  approx ≈  sim ∼  equiv ≡  propto ∝  perp ⊥  mid |  pm ±  div ÷
    leftarrow ←  gets ←  rightarrow →  to →  Rightarrow ⇒  implies ⇒  iff ⇔
    notin ∉  subset ⊂  subseteq ⊆  cap ∩  cup ∪  setminus ∖"""
)
_NARROW = _commands("cdot ·  times ×  odot ⊙  circ ∘  in ∈")
OPERATORS = {
    **{token: f" {sign}{GLUE}" for token, sign in _WIDE.items()},
    **{token: f"{THIN}{sign}{THIN}" for token, sign in _NARROW.items()},
    ",": f",{GLUE}",
}
SPACES = {r"\,": THIN, r"\:": THIN, r"\;": " ", "\\ ": " ", "~": GLUE, r"\quad": "\u2003 ", r"\qquad": "\u2003\u2003 "}
SIGNS = {
    **_commands(
        """Gamma Γ  Delta Δ  Theta Θ  Lambda Λ  Pi Π  Sigma Σ  Phi Φ  Psi Ψ  Omega Ω
        top T  partial ∂  nabla ∇  infty ∞  emptyset ∅  forall ∀  exists ∃  star ⋆  prime ′  ldots …  dots …  cdots ⋯
        vdots ⋮  | ‖  lVert ‖  rVert ‖  lvert |  rvert |  langle ⟨  rangle ⟩  lfloor ⌊  rfloor ⌋  lceil ⌈  rceil ⌉
        { {  } }  % %  # #  & &  _ _"""
    ),
    **{"-": "−", "'": "′", r"\mathbb{R}": "ℝ"},
}
# Sizes are the style sheet's business, so a bracket stays as high as the line.
SIZES = {
    f"\\{name}"
    for name in ("left", "right", "left.", "right.", "big", "Big", "textstyle", "displaystyle", "limits", "!")
}
