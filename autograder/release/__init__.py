"""From a kit to notebooks, handouts and papers."""
