"""The buttons at the top right: the projector view, exporting and sharing."""

import base64
from collections.abc import Callable
from urllib.parse import urlencode, urlsplit

import streamlit as st

from cfcore.messages import joined, say
from cfui import markup
from cfui.frame import exports
from cfui.kit import address, controls
from cfui.kit.browser.components import mount
from cfui.kit.session import Session
from cfui.lesson.lesson import put
from cfui.lesson.links.packing import MAX_LINK
from cfui.locale import in_this_language, translated
from cfui.methods.saving import to_file
from cfui.methods.settings import GROUPS

CLOUD_FRAME = "/~/+"  # Community Cloud frames the app under this path. Only the address without it wakes a sleeping app


def buttons(session: Session, can_export: bool) -> None:
    with st.container(width=1):  # it shows nothing, and must leave the row to the links
        mount("clipboard", "clipboard", {})
    controls.folded(say("Projector"), "projector_menu", lambda: _projector(session), type="tertiary")
    if can_export:
        controls.folded(say("Export"), "export_menu", lambda: _export(session), type="tertiary")
    controls.folded(say("Share"), "share_menu", lambda: _share(session))


def _projector(session: Session) -> None:
    projector = session.lesson.projector
    controls.toggle(
        session,
        say("Projector view"),
        "projector",
        projector.on,
        lambda lesson, on: put(put(lesson, "projector.on", on), "projector.revealed", 0),
    )
    controls.caption(
        say(
            "Large type, with answers hidden until you reveal them. → or a clicker reveals and steps; ← goes back. The "
            "link keeps this view."
        )
    )
    chosen = controls.bound(
        session,
        "projector_controls",
        list(projector.controls),
        lambda lesson, chosen: put(lesson, "projector.controls", tuple(group for group in GROUPS if group in chosen)),
        "default",
    )
    labels = translated(GROUPS)
    st.pills(
        translated(say("Controls to show")),
        list(labels),
        format_func=labels.__getitem__,
        selection_mode="multi",
        **chosen,
    )


def _share(session: Session) -> None:
    lesson, token = session.lesson, address.token_of(session)
    if len(token) <= MAX_LINK:
        query = urlencode(address.place_of(session) or {"lesson": token})  # a chapter needs nobody's ratings
        _link(f"{(st.context.url or '').replace(CLOUD_FRAME, '')}?{query}")
    else:
        st.html(
            markup.notice(
                say(
                    "This lesson is too large for a link, so share it as a file. "
                    "This browser keeps it across a refresh."
                )
            )
        )
    if lesson.upload:
        st.html(
            markup.caption(
                say("Your large imported file is in neither the link nor the lesson file; only its name is.")
            )
        )
    _download(say("Save the lesson as a file"), "lesson.cflab.json", lambda: to_file(lesson))


def _export(session: Session) -> None:
    controls.caption(
        say("The matrix, and this page's predictions. To save a chart as an image, point at it and use its toolbar.")
    )
    with controls.row(gap="xsmall"):
        for label, (name, make) in exports.available(session.lesson, session.page).items():
            _download(label, name, make)


def _download(label: str, name: str, make: Callable[[], bytes]) -> None:
    st.download_button(translated(label), in_this_language(make), name, on_click="ignore", key=f"download_{name}")


def _link(link: str) -> None:
    import segno  # only here, where it is needed

    st.code(link, language=None)
    warning = say("The link contains the names and ratings: anyone who has it can read them.")
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        local = say("This address works only on this computer. The manual shows how to serve a classroom.")
        warning = joined([warning, local])
    try:
        svg = segno.make(link, error="l", micro=False).svg_inline(light="white", omitsize=True)
    except segno.DataOverflowError:
        st.html(markup.caption(warning, " ", say("It is too long for a QR code.")))
        return
    image = base64.b64encode(svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1).encode()).decode()
    code = markup.tag(
        "img", src=f"data:image/svg+xml;base64,{image}", alt=say("QR code of the link"), style="width:min(100%,42vh)"
    )
    st.html(markup.join(markup.caption(warning), code))
