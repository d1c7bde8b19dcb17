"""How words sound, and how alike two of them sound. A pronunciation has one character a phone."""
