"""What every page is made of: the session, controls, charts and the browser components."""
