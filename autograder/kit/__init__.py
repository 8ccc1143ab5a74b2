"""Reading a kit, and proving that its checks accept its own reference."""
