"""What every form gets: it is carried out once, outlives a login, and can ask first."""
