"""Loading: from a list of plugins to the tables that the core plays by.

To follow a ruleset as it loads, read loader.py, plugins.py, registry.py and assembly.py.
"""
