"""Read transcripts, captions, glossaries and tables in the formats that people use."""
