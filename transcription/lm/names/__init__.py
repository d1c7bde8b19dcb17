"""Names that nobody listed: gathered from text, and used to settle how names are spelt."""
