"""The parts that pages are made of. Views format numbers; they never compute them."""
