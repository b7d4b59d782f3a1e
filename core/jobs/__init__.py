"""The server's stored uploads, and the queue that works on them."""
