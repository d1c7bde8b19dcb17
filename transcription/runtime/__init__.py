"""Fetch and cache models, and run them as fast as this machine can: by OpenVINO, or on CUDA."""
