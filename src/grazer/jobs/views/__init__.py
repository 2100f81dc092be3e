"""The queries behind `grazer serve`: one module to a view, each returning what that view shows."""
