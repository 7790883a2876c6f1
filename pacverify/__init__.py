"""The command line, the pytest plugin and reports. Importing it loads nothing heavy."""
