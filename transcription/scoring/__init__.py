"""Score a system's words against a reference, as NIST's sclite does. The reference comes first."""
