"""Remakes the pictures in docs/images from the running app."""

from pathlib import Path

from tests.driver import chromium, serve, settle

PICTURES = {"neighbors": "light", "factors": "dark"}  # page → theme


def main() -> None:
    with serve() as (address, _), chromium() as browser:
        for name, theme in PICTURES.items():
            page = browser.new_page(viewport={"width": 1366, "height": 768}, color_scheme=theme)
            page.goto(f"{address}/{name}")
            page.wait_for_selector("svg.marks")
            settle(page)
            page.screenshot(path=Path(__file__).parent / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
