"""One module to each thing that grazer does. A job joins steps, store and engine."""
