"""What each journalist keeps: bookmarks and saved searches."""
