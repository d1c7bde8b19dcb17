"""Split timed words into stories. Start at `segmentation.stories.segment`."""
