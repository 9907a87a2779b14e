"""What surrounds every page: navigation, examples, messages, sharing and exports."""
