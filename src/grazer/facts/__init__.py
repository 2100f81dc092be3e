"""From pages and seeds to facts: the paper's method, site templates, and fusion."""
