"""From a saved notebook to the statements that will run. Nothing runs here."""
