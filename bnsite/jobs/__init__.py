"""The queue and its workers. What a job does is for the apps above to say."""
