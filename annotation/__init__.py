"""Projects and articles: from raw text, through the crowd, to trees."""
