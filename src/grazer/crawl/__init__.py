"""What a crawler needs to know: addresses, manners, fetching, and which links are worth following."""
