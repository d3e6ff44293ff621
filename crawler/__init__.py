"""The worker processes that host Scrapy crawlers: URLs in, page records out.

Nothing here opens a database or decides what to fetch next, or when.
"""
