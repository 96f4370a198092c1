"""The views that the pages are made of. They show what textgraph_core computes."""
