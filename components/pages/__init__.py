"""One package a page. No page imports another."""
