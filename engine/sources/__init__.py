"""Online sources. Each is off until the user switches it on."""
