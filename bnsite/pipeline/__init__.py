"""Jobs, workers and intake. Only this app knows the order of the stages."""
