"""From a query to the best passages that the asker may read."""
