"""Keeping a page's state in the visitor's browser, through a refresh, a restarted server and a second tab."""

from typing import Any

from cfui.kit.browser.components import mount
from cfui.kit.keeping import Keepable, Keeper
from cfui.kit.session import Session


def restore(session: Session, name: str, state: Keepable, **how: Any) -> bool:
    """Merge what the browser has reported into `state`. False until it has answered. `how` is as for `Keeper`."""
    if name not in session.transport.keepers:
        session.transport.keepers[name] = Keeper(state, **how)
    keeper = session.transport.keepers[name]
    for text, base in session.transport.stored.pop(name, ()):
        keeper.hear(text, base)
    return keeper.heard is not None


def keep(session: Session, name: str) -> None:
    """Ask the browser, or send it the state. Call it in every run, after `restore` and the state's last change."""
    keeper = session.transport.keepers[name]
    keeper.page, keeper.sent = session.page, keeper.text
    exchange(session, name, keeper.sent, keeper.shared, keeper.private)


def keep_the_rest(session: Session) -> None:
    """A click on a page's link can bring a last change with it, which the page that was left had no run to store."""
    for name, keeper in session.transport.keepers.items():
        if keeper.page not in (None, session.page):
            restore(session, name, keeper.state)
            if (text := keeper.text) != keeper.sent:
                exchange(session, name, text, keeper.shared, keeper.private, key="left")  # this page may keep it too


def exchange(
    session: Session, name: str, text: str | None, shared: bool, private: bool = False, key: str = "storage"
) -> None:
    """Store `text`, or with None ask for what is stored. Answers arrive in `stored`, with "" for nothing."""
    line = session.transport
    data = {"session": line.id, "name": name, "text": text, "heard": line.heard.get(name, 0)}
    data |= {"shared": shared and not private, "private": private}
    mount("storage", f"{key}_{name.partition(':')[0]}", data)
