"""Whether a text entails a hypothesis."""
