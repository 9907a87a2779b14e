"""The `cflab` command."""

import sys

from cfui.home import HOME


def main() -> None:
    """Start the app. Options such as --server.port go to Streamlit, and override the defaults here.

    Streamlit reads the other settings from the .streamlit folder beside app.py.
    """
    from streamlit import net_util
    from streamlit.web import cli

    # Streamlit would ask a web service for this computer's public address: to print it, and to check a websocket that
    # comes from another origin. The only option that stops the second turns the check off. None means "unknown".
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]

    defaults = ["--server.address=localhost", "--browser.gatherUsageStats=false", "--runner.postScriptGC=false"]
    defaults.append("--client.allowedOrigins=http://localhost")  # no host embeds it; the usual list slows every click
    cli.main(["run", str(HOME / "app.py"), *defaults, *sys.argv[1:]], prog_name="cflab")


if __name__ == "__main__":
    main()
