"""What every part of the site needs: storage, dates, formats and soft deletion."""
