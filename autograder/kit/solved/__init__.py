"""Making a lab of a solved notebook: its stubs, its checks, and the files that go with it."""
