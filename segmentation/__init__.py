"""Split timed words into stories. Start at `segmentation.stories.find_stories`."""
