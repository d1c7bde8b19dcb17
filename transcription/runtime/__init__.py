"""Run a PyTorch module the fastest way that this machine can: compiled by OpenVINO, or on CUDA."""
