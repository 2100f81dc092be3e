"""Lets `python -m grazer` stand in for the command."""

from grazer.cli import main

main()
