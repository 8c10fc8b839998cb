"""Cuts the calls of Python tests out as seeds (see the Go package seed)."""
